package io.mortise.metrics;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.mortise.api.Extension;
import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.osgi.service.component.annotations.Component;

/** The HTTP endpoint. */
@Component(service = Extension.class)
public final class MetricsExtension implements SystemExtension {

    /** A scrape waits while an exclusive command, such as a script, runs. At most this many wait; more are refused. */
    private static final int WAITING_SCRAPES = 3;

    private final Setting<Long> port = Setting.of("metrics-port", Format.integer(0, 65535), "0")
            .summary("The HTTP port for `/metrics`, `/health` and `/ready`; 0 is none.")
            .fixed();

    private final Setting<String> address = Setting.of("metrics-bind", Format.text(), "127.0.0.1")
            .summary("The address for that port, which asks for no password; `0.0.0.0` is all.")
            .fixed();

    private final Semaphore scrapes = new Semaphore(WAITING_SCRAPES);

    /** Runs the bundles' code, which an exchange's thread must not, since that may be interrupted. */
    private final ExecutorService scraper =
            Executors.newSingleThreadExecutor(task -> new Thread(task, "mortise-metrics"));

    private Runnable stopper = () -> {};

    @Override
    public List<Setting<?>> settings() {
        return List.of(port, address);
    }

    @Override
    public void start(SystemServer server) throws StartupException {
        if (port.get() == 0) {
            return;
        }
        HttpServer http;
        try {
            http = HttpServer.create(
                    new InetSocketAddress(address.get(), port.get().intValue()), 0);
        } catch (IOException e) {
            throw new StartupException(
                    "Cannot serve metrics on " + address.get() + " port " + port.get() + ": " + e.getMessage(), e);
        }
        MetricCatalog catalog = new MetricCatalog();
        ExchangeThreads threads = new ExchangeThreads();
        http.setExecutor(threads);
        http.createContext("/", exchange -> {
            try (exchange) {
                answer(exchange, server, catalog);
            }
        });
        http.start();
        stopper = () -> {
            http.stop(0);
            threads.close();
            scraper.shutdown();
        };
    }

    @Override
    public void stop() {
        stopper.run();
    }

    private void answer(HttpExchange exchange, SystemServer server, MetricCatalog catalog) throws IOException {
        String path = exchange.getRequestURI().getPath();
        if (path.equals("/health")) {
            send(exchange, HttpURLConnection.HTTP_OK, "alive\n");
        } else if (path.equals("/ready")) {
            String reason = server.notReadyReason();
            send(
                    exchange,
                    reason == null ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_UNAVAILABLE,
                    Objects.requireNonNullElse(reason, "ready") + "\n");
        } else if (!path.equals("/metrics")) {
            send(exchange, HttpURLConnection.HTTP_NOT_FOUND, "Try /metrics, /health or /ready\n");
        } else if (server.isStopping() || !scrapes.tryAcquire()) {
            send(exchange, HttpURLConnection.HTTP_UNAVAILABLE, server.isStopping() ? "stopping\n" : "busy\n");
        } else {
            send(
                    exchange,
                    HttpURLConnection.HTTP_OK,
                    CompletableFuture.supplyAsync(() -> scrape(server).text(catalog), scraper)
                            .join());
        }
    }

    private Exposition scrape(SystemServer server) {
        Exposition exposition = new Exposition();
        try {
            server.report(exposition);
        } finally {
            scrapes.release();
        }
        exposition.metrics.put("build_info", 1, "version", server.version(), "mode", server.mode());
        exposition.metrics.putFlag("ready", server.notReadyReason() == null);
        return exposition;
    }

    private static void send(HttpExchange exchange, int status, String text) throws IOException {
        byte[] body = text.getBytes(StandardCharsets.UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }
}
