package io.mortise.host;

import io.mortise.api.host.StartupException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;

/** The program behind {@code bin/mortise-server}, which names the installation in the property {@code mortise.home}. */
public final class Main {

    private static final String USAGE = """
            Usage: mortise-server [config-file] [--name value ...]
                   mortise-sentinel config-file [--name value ...]
                   mortise-server --version | --help

            Any setting of the config file can be given as a flag, which overrides the file:
              mortise-server --port 7000
              mortise-server conf/mortise.conf --io-threads 2

            With - as the first or last argument, settings are also read from standard input.

            Environment:
              JAVA_HOME        the Java to run on, 17 or newer (default: java on PATH)
              JAVA_OPTS        more JVM flags, such as -Xmx4g
              MORTISE_PLUGINS  the folder to watch for bundles (default: plugins/ in the installation)
            """;

    private static final int SUCCESS = 0;
    private static final int FAILURE = 1;

    /** What a shell reports for a process that a segmentation fault has ended. */
    private static final int CRASH = 139;

    private Main() {}

    public static void main(String[] arguments) {
        switch (arguments.length == 0 ? "" : arguments[0]) {
            case "--version", "-v" ->
                System.out.println("Mortise server v=" + Main.class.getPackage().getImplementationVersion());
            case "--help", "-h" -> System.out.print(USAGE);
            default -> System.exit(run(List.of(arguments)));
        }
    }

    private static int run(List<String> arguments) {
        System.setProperty("slf4j.provider", ServerLog.class.getName());
        System.setProperty("slf4j.internal.verbosity", "WARN");
        RecordingInputStream input = new RecordingInputStream(System.in);
        System.setIn(input);
        StandaloneProcess process = new StandaloneProcess(
                Boolean.getBoolean(Daemon.DETACHED_PROPERTY),
                System.getenv("NOTIFY_SOCKET") != null,
                () -> Runtime.getRuntime().halt(CRASH));
        int status = serveUntilSignalled(arguments, process);
        if (!process.mustDaemonize()) {
            return status;
        }
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return Daemon.spawn(java, System.getProperty("java.class.path"), arguments, input.recorded());
    }

    /**
     * Runs the server, and returns the exit status. During the start, a signal makes the JVM run its shutdown hooks and
     * exit with 128 plus the signal's number. An orderly stop should exit with 0, so the hook waits for the stop and
     * then halts the JVM itself.
     */
    private static int serveUntilSignalled(List<String> arguments, StandaloneProcess process) {
        CompletableFuture<Void> signal = new CompletableFuture<>();
        CompletableFuture<Integer> status = new CompletableFuture<>();
        Runnable stopInOrder = () -> {
            if (!status.isDone()) {
                signal.complete(null);
                Runtime.getRuntime().halt(status.join());
            }
        };
        Runtime.getRuntime().addShutdownHook(new Thread(stopInOrder, "mortise-signal"));
        try {
            status.complete(serve(arguments, process, signal));
        } catch (RuntimeException | Error e) {
            // The caller must exit. Leftover threads would otherwise keep a dead server's process alive.
            ServerLog.output().release();
            LoggerFactory.getLogger(Main.class).error("The server has failed", e);
        } finally {
            status.complete(FAILURE);
        }
        return status.join();
    }

    private static int serve(List<String> arguments, StandaloneProcess process, CompletableFuture<Void> signal) {
        Mortise.Builder builder = Mortise.builder(Path.of(System.getProperty("mortise.home", ".")))
                .arguments(arguments)
                .process(process)
                // Netty unpacks its native transport there.
                .replaceTemporaryFolderBy(folder -> System.setProperty("java.io.tmpdir", folder.toString()))
                .stopOn(signal);
        String plugins = System.getenv("MORTISE_PLUGINS");
        if (plugins != null && !plugins.isEmpty()) {
            builder.plugins(Path.of(plugins));
        }
        try {
            Mortise server = builder.start();
            process.onServerStarted(server);
            if (Boolean.getBoolean(HeapResizer.ENABLED_PROPERTY)) {
                HeapResizer.start(server.kernel());
            }
            server.stopped().toCompletableFuture().join();
            return server.kernel().hasFailedToSave() ? FAILURE : SUCCESS;
        } catch (StartupException e) {
            if (!process.mustDaemonize()) {
                reportFailure(e);
            }
            return signal.isDone() ? SUCCESS : FAILURE;
        }
    }

    private static void reportFailure(StartupException failure) {
        ServerLog.output().release();
        if (ServerLog.output().hasFile()) {
            LoggerFactory.getLogger(Main.class).error("{}", failure.getMessage());
        }
        System.err.println(failure.getMessage());
    }
}
