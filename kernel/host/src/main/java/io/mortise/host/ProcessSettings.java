package io.mortise.host;

import io.mortise.api.Extension;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import java.util.List;

/** The declarations of the settings for the process and its log. */
final class ProcessSettings {

    final Setting<Boolean> daemonize = Setting.of("daemonize", Format.yesOrNo(), "no")
            .summary("Whether the server goes into the background once it is ready.")
            .fixed();

    final Setting<Supervisor> supervised = Setting.of("supervised", Format.choice(Supervisor.class), "no")
            .summary("With `systemd` or `auto`, systemd is told when the data is loaded. `upstart` is like `no`.")
            .fixed();

    final Setting<String> pidFile = Setting.of("pidfile", Format.text(), "")
            .summary("A file that holds the process id while the server runs.")
            .fixed();

    final Setting<String> logFile = Setting.of("logfile", Format.text(), "")
            .summary("The file for the log, in place of standard output.")
            .fixed();

    final Setting<Verbosity> logLevel = Setting.of("loglevel", Format.choice(Verbosity.class), "notice")
            .summary("How much is logged: `debug`, `verbose`, `notice`, `warning` or `nothing`.");

    final Setting<StopOptions> onInterrupt = onSignal("shutdown-on-sigint", "SIGINT");

    final Setting<StopOptions> onTerminate = onSignal("shutdown-on-sigterm", "SIGTERM");

    /**
     * Returns an extension that accepts these settings without effect. An embedding program owns the process and the
     * log, but its config file may still contain them.
     */
    static Extension ignored() {
        List<Setting<?>> settings = new ProcessSettings().all();
        settings.forEach(Setting::withoutEffect);
        return new Extension() {
            @Override
            public List<Setting<?>> settings() {
                return settings;
            }
        };
    }

    List<Setting<?>> all() {
        return List.of(daemonize, supervised, pidFile, logFile, logLevel, onInterrupt, onTerminate);
    }

    private static Setting<StopOptions> onSignal(String name, String signal) {
        return Setting.of(name, StopOptions.FORMAT, "default")
                .summary("The options of `SHUTDOWN` that " + signal + " stands for: `save`, `nosave`, `now`, `force`.");
    }

    enum Supervisor {
        UPSTART,
        SYSTEMD,
        AUTO,
        NO
    }

    enum Verbosity {
        DEBUG,
        VERBOSE,
        NOTICE,
        WARNING,
        NOTHING
    }
}
