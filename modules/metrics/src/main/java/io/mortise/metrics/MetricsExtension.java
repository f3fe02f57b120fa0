package io.mortise.metrics;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.mortise.api.Extension;
import io.mortise.api.Server;
import io.mortise.api.host.StartupException;
import io.mortise.api.session.Worker;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.osgi.service.component.annotations.Component;

/** The HTTP endpoint. */
@Component(service = Extension.class)
public final class MetricsExtension implements Extension {

    /** A scrape waits for a long command, and the health check must be answered meanwhile. */
    private static final int THREADS = 4;

    private final Setting<Long> port = Setting.of("metrics-port", Format.integer(0, 65535), "0")
            .summary("The HTTP port for `/metrics`, `/health` and `/ready`; 0 is none.")
            .fixed();

    private final Setting<String> address = Setting.of("metrics-bind", Format.text(), "127.0.0.1")
            .summary("The address for that port, which asks for no password; `0.0.0.0` is all.")
            .fixed();

    private final Semaphore scrapes = new Semaphore(THREADS - 1);
    private Runnable stopper = () -> {};

    @Override
    public List<Setting<?>> settings() {
        return List.of(port, address);
    }

    @Override
    public void start(Server server) throws StartupException {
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
        ExecutorService threads = Executors.newFixedThreadPool(THREADS, task -> new Thread(task, "mortise-metrics"));
        http.setExecutor(threads);
        http.createContext("/", exchange -> {
            try (exchange) {
                answer(exchange, server);
            }
        });
        http.start();
        stopper = () -> {
            http.stop(0);
            threads.shutdown();
        };
    }

    @Override
    public void stop() {
        stopper.run();
    }

    private void answer(HttpExchange exchange, Server server) throws IOException {
        String path = exchange.getRequestURI().getPath();
        if (path.equals("/health")) {
            send(exchange, HttpURLConnection.HTTP_OK, "alive\n");
        } else if (!path.equals("/metrics") && !path.equals("/ready")) {
            send(exchange, HttpURLConnection.HTTP_NOT_FOUND, "Try /metrics, /health or /ready\n");
        } else if (server.isStopping() || !scrapes.tryAcquire()) {
            send(exchange, HttpURLConnection.HTTP_UNAVAILABLE, server.isStopping() ? "stopping\n" : "busy\n");
        } else if (path.equals("/metrics")) {
            send(exchange, HttpURLConnection.HTTP_OK, scrape(server).text());
        } else {
            Optional<String> obstacle = scrape(server).obstacle();
            int status = obstacle.isEmpty() ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_UNAVAILABLE;
            send(exchange, status, obstacle.orElse("ready") + "\n");
        }
    }

    private Exposition scrape(Server server) {
        Exposition exposition = new Exposition();
        try (Worker worker = server.worker(Worker.Purpose.WORK)) {
            worker.exclusively(() -> server.report(exposition));
        } finally {
            scrapes.release();
        }
        return exposition;
    }

    private static void send(HttpExchange exchange, int status, String text) throws IOException {
        byte[] body = text.getBytes(StandardCharsets.UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }
}
