package io.mortise.resp;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.Server;
import io.mortise.api.host.StartupException;
import io.mortise.api.net.Tls;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import io.mortise.api.setting.Settings;
import io.mortise.core.frontend.FrontEnd;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens for clients on the configured sockets, and applies changes to the network and TLS settings. */
@Component(service = {FrontEnd.class, Extension.class})
public final class RespFrontEnd implements FrontEnd, Extension {

    private static final Logger LOG = LoggerFactory.getLogger(RespFrontEnd.class);

    private final NetworkSettings network = new NetworkSettings();
    private final TlsSettings tlsSettings = new TlsSettings();
    private @Nullable ConfiguredTls tls;
    private @Nullable Acceptors acceptors;
    private @Nullable UnixSocket unixSocket;

    @Override
    public List<Setting<?>> settings() {
        return Stream.of(network.all(), List.of(tlsSettings.port), tlsSettings.allExceptPort())
                .<Setting<?>>flatMap(List::stream)
                .toList();
    }

    @Override
    public void report(Report report) {
        report.add("server", "tcp_port", tcpPort());
        report.add("server", "io_threads", network.ioThreads.get());
        report.add("server", "multiplexing_api", Transport.best().name());
    }

    @Override
    public Tls prepareTls(Settings settings) throws StartupException {
        tls = new ConfiguredTls(tlsSettings, network.sourceAddress, settings.directory());
        try {
            tls.reload();
        } catch (IOException e) {
            throw new StartupException("Cannot set up TLS: " + e.getMessage(), e);
        }
        return tls;
    }

    @Override
    public int open(Server server, IoThreads threads) throws StartupException {
        acceptors = new Acceptors(network, requireNonNull(tls), threads);
        Listeners listeners = new Listeners(acceptors, network.bind, network.port, tlsSettings.port);
        applySettingChanges(listeners, tls);
        String path = network.unixSocket.get();
        try {
            listeners.applySettings();
            if (!path.isEmpty()) {
                unixSocket = UnixSocket.open(
                        server.settings().directory().resolve(path),
                        network.unixSocketMode.get(),
                        network.unixSocketGroup.get(),
                        acceptors);
            }
        } catch (IOException | InvalidPathException e) {
            throw new StartupException(String.valueOf(e.getMessage()), e);
        }
        if (listeners.isEmpty() && unixSocket == null) {
            throw new StartupException(
                    "Nowhere to listen: 'port' is " + network.port.text() + " and 'bind' is " + network.bind.get());
        }
        if (tlsSettings.port.get() != 0) {
            LOG.info("Listening for TLS on port {}", tlsSettings.port.text());
        }
        return tcpPort();
    }

    @Override
    public void welcome() {
        requireNonNull(acceptors).welcome();
    }

    @Override
    public void close() {
        if (acceptors != null) {
            acceptors.close();
        }
        if (unixSocket != null) {
            unixSocket.remove();
        }
    }

    private int tcpPort() {
        return (network.port.get() != 0 ? network.port : tlsSettings.port).get().intValue();
    }

    private void applySettingChanges(Listeners listeners, ConfiguredTls configuredTls) {
        String badTls = "Unable to update TLS configuration";
        String badPort = "Unable to listen on this port";
        tlsSettings.allExceptPort().forEach(setting -> setting.onChange(value -> apply(configuredTls::reload, badTls)));
        network.bind.onChange(value -> apply(listeners::applySettings, "Failed to bind to specified addresses"));
        network.port.onChange(value -> apply(listeners::applySettings, badPort));
        tlsSettings.port.onChange(value ->
                apply(() -> configuredTls.reloadAndRun(() -> apply(listeners::applySettings, badPort)), badTls));
    }

    private static void apply(IoAction action, String errorPrefix) {
        try {
            action.run();
        } catch (IOException e) {
            throw new SettingException(errorPrefix + ". " + e.getMessage());
        }
    }

    private interface IoAction {
        void run() throws IOException;
    }
}
