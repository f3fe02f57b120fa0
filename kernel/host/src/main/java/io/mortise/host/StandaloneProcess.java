package io.mortise.host;

import io.mortise.api.Report;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Setting;
import io.mortise.host.ProcessSettings.Supervisor;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import io.mortise.spi.io.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a stand-alone server adds to an embedded one: the log file, the pid file, signals and systemd. */
final class StandaloneProcess implements SystemExtension {

    private static final Logger LOG = LoggerFactory.getLogger(StandaloneProcess.class);

    private final ProcessSettings settings = new ProcessSettings();
    private final boolean detached;
    private final boolean systemdListens;
    private final Runnable crash;
    private Path folder = Path.of("");
    private @Nullable Path pidFile;
    private boolean mustDaemonize;

    StandaloneProcess(boolean detached, boolean systemdListens, Runnable crash) {
        this.detached = detached;
        this.systemdListens = systemdListens;
        this.crash = crash;
    }

    @Override
    public List<Setting<?>> settings() {
        return settings.all();
    }

    @Override
    public List<Command> commands() {
        return List.of(Family.SERVER
                .command("DEBUG SEGFAULT", "")
                .summary("Ends the process at once, as a crash would.")
                .arity(2)
                .flags(Flag.ADMIN, Flag.NO_SCRIPT, Flag.LOADING, Flag.STALE, Flag.DEBUGGING)
                .handler(call -> {
                    LOG.error(
                            "Crashing, as {} has asked with DEBUG SEGFAULT",
                            call.session().remoteAddress());
                    crash.run();
                }));
    }

    /** The host's extensions start first. So no data has been touched if the start is abandoned here to daemonize. */
    @Override
    public void start(SystemServer server) throws StartupException {
        mustDaemonize = settings.daemonize.get() && !detached && !isSupervised();
        if (mustDaemonize) {
            throw new StartupException("Another process takes over");
        }
        folder = server.settings().directory();
        ServerLog.setLevel(settings.logLevel.get());
        settings.logLevel.onChange(ServerLog::setLevel);
        ServerLog.output().hideExceptionMessagesWhile(server.settings()::hidesUserData);
        try {
            if (!settings.logFile.get().isEmpty()) {
                ServerLog.output().setFile(folder.resolve(settings.logFile.get()));
            }
        } catch (IOException | InvalidPathException e) {
            throw new StartupException(
                    server.settings().originOf(settings.logFile) + ": cannot open the log file " + e.getMessage(), e);
        }
        ServerLog.output().release();
        if (settings.supervised.get() == Supervisor.SYSTEMD && !systemdListens) {
            LOG.warn("'supervised' is systemd, but NOTIFY_SOCKET is not set; the unit needs Type=notify");
        }
    }

    /**
     * Writes the pid file after the ports are bound, so that a second server started by mistake does not overwrite it.
     */
    @Override
    public void ready() {
        try {
            if (!settings.pidFile.get().isEmpty()) {
                pidFile = Files.writeString(
                        folder.resolve(settings.pidFile.get()),
                        ProcessHandle.current().pid() + "\n");
            }
        } catch (IOException e) {
            LOG.warn("Could not write the pid file: {}", FileErrors.describe(e));
        } catch (InvalidPathException e) {
            LOG.warn("Could not write the pid file: {}", e.getReason());
        }
    }

    @Override
    public void report(Report report) {
        report.add("server", "process_supervised", isSupervised() ? "systemd" : "no");
    }

    @Override
    public void stop() {
        try {
            if (pidFile != null) {
                Files.deleteIfExists(pidFile);
            }
        } catch (IOException e) {
            LOG.warn("Could not remove the pid file: {}", FileErrors.describe(e));
        }
    }

    /** Returns whether the start was abandoned so that a background process can take over. */
    boolean mustDaemonize() {
        return mustDaemonize;
    }

    /** Installs the signal handlers, and tells the parent process or systemd that the server is ready. */
    void onServerStarted(Mortise server) {
        Signals.handle("TERM", () -> stopOn("SIGTERM", settings.onTerminate.get(), server));
        Signals.handle("INT", () -> stopOn("SIGINT", settings.onInterrupt.get(), server));
        Signals.handle("HUP", () -> LOG.debug("SIGHUP is ignored"));
        if (detached) {
            Daemon.reportReady();
        }
        if (isSupervised()) {
            notifySystemd();
        }
    }

    private static void stopOn(String signal, StopOptions options, Mortise server) {
        LOG.info("Shutdown requested by {}", signal);
        boolean stops = options.isImmediate()
                ? server.kernel().shutDown(options.saving(), options.forces())
                : server.kernel().drainAndShutDown(options.saving(), options.forces());
        if (!stops) {
            LOG.error(
                    "{} did not stop the server, which got SHUTDOWN ABORT or could not make its data safe. Mend the cause and try again, or give the data up with SHUTDOWN NOSAVE FORCE",
                    signal);
        }
    }

    private boolean isSupervised() {
        return systemdListens
                && (settings.supervised.get() == Supervisor.SYSTEMD || settings.supervised.get() == Supervisor.AUTO);
    }

    /** Java has no datagrams over Unix sockets, so systemd's own program sends the message. */
    private static void notifySystemd() {
        try {
            new ProcessBuilder("systemd-notify", "--ready", "--status=Ready to accept connections")
                    .inheritIO()
                    .start();
        } catch (IOException e) {
            LOG.error("Could not tell systemd that the server is ready: {}", e.getMessage());
        }
    }
}
