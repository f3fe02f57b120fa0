package io.mortise.distribution.host.plugin;

import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.keyspace.KeyListener;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import java.util.List;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.component.annotations.Component;

/** The probe's second extension. It never closes its subscriptions, and some of its versions misbehave. */
@Component
public final class LeakyExtension implements SystemExtension {

    /** The version of the bundle that throws when it is started. */
    public static final int FAILS_TO_START = 1001;

    /** The version of the bundle that declares {@code GET}. */
    public static final int CLAIMS_GET = 1002;

    /** The version of the bundle that declares {@code probe-limit}. */
    public static final int HAS_A_SETTING = 1003;

    private final int version =
            FrameworkUtil.getBundle(LeakyExtension.class).getVersion().getMajor();

    private final Setting<Long> limit =
            Setting.of("probe-limit", Format.integer(0, 9), "1").summary("Limits nothing.");

    @Override
    public List<Setting<?>> settings() {
        return version == HAS_A_SETTING ? List.of(limit) : List.of();
    }

    @Override
    public List<Command> commands() {
        return List.of(Family.of("probe")
                .command(version == CLAIMS_GET ? "GET" : "PROBE.SECOND", "")
                .summary("Returns the bundle's major version.")
                .arity(1)
                .handler(call -> call.reply().integer(version)));
    }

    @Override
    public void start(SystemServer server) {
        server.guard(attempt -> attempt.command().name().equals("time") ? "ERR guarded by version " + version : null);
        server.listen(new KeyListener() {});
        if (version == FAILS_TO_START) {
            throw new IllegalStateException("not today");
        }
    }
}
