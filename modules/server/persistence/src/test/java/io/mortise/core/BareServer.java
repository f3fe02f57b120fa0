package io.mortise.core;

import io.mortise.admin.AdminExtension;
import io.mortise.api.Extension;
import io.mortise.api.host.StartupException;
import io.mortise.client.RespClient;
import io.mortise.connection.ConnectionExtension;
import io.mortise.core.setting.Configuration;
import io.mortise.core.setting.KernelSettings;
import io.mortise.core.setting.SettingRegistry;
import io.mortise.core.store.EngineRegistry;
import io.mortise.engines.heap.HeapEngine;
import io.mortise.resp.RespFrontEnd;
import io.mortise.strings.StringsExtension;
import io.mortise.transactions.TransactionsExtension;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A server on a loopback port, wired by hand so that a test can give it an extension of its own making. */
public final class BareServer implements AutoCloseable {
    private final RespFrontEnd frontEnd = new RespFrontEnd();
    private final List<InstalledExtension> contributions;
    private final RunningServer server;
    private final int port;

    /** Prepares a server with the string, transaction, connection and administration commands. */
    public BareServer(Extension extension, List<String> flags) throws IOException, StartupException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        List<String> arguments = new ArrayList<>(flags);
        arguments.addAll(List.of("--bind", "127.0.0.1", "--port", Integer.toString(port), "--io-threads", "2"));
        contributions = Stream.of(
                        frontEnd,
                        new StringsExtension(),
                        new TransactionsExtension(),
                        new ConnectionExtension(),
                        new AdminExtension(),
                        extension)
                .map(each -> InstalledExtension.of(each, each.getClass().getSimpleName(), 1))
                .toList();
        SettingRegistry settings = new SettingRegistry(new KernelSettings(), Configuration.read(arguments));
        settings.declare(ExtensionRegistry.settingsOf(contributions));
        settings.configure();
        EngineRegistry engines = new EngineRegistry();
        engines.add(new HeapEngine());
        server = new RunningServer("test", settings, 2, engines, () -> {});
    }

    /** Returns once the data is loaded. */
    public BareServer start() throws StartupException {
        try {
            server.start(contributions, frontEnd);
            return this;
        } catch (StartupException e) {
            server.stop();
            throw e;
        }
    }

    public RespClient connect() {
        return RespClient.connect(port);
    }

    @Override
    public void close() {
        server.stop();
    }
}
