package io.mortise.distribution.host.plugin;

import io.mortise.api.Extension;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Scope;
import java.util.List;
import java.util.stream.IntStream;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.component.annotations.Component;

/** Commands that tell which version of the bundle serves, and that fail. */
@Component
public final class Probe implements Extension {

    /** The version of the bundle whose component cannot be created. */
    public static final int FAILS_TO_ACTIVATE = 13;

    private static final Family FAMILY = Family.of("probe");

    private final JournalForwarder tap = new JournalForwarder();
    private final int version =
            FrameworkUtil.getBundle(Probe.class).getVersion().getMajor();

    public Probe() {
        if (version == FAILS_TO_ACTIVATE) {
            throw new IllegalStateException("unlucky version");
        }
    }

    @Override
    public List<Command> commands() {
        return List.of(
                tap.command(),
                SettingsReference.command(),
                FAMILY.command("PROBE.VERSION", "")
                        .summary("Returns the bundle's major version.")
                        .arity(1)
                        .handler(call -> call.reply().integer(version)),
                FAMILY.command("PFSELFTEST", "")
                        .summary("Stands for a command of Redis that only a plug-in brings.")
                        .arity(1)
                        .handler(call -> call.reply().ok()),
                FAMILY.command("PROBE.RUN", "command [arg...]")
                        .summary("Runs another command.")
                        .arity(-2)
                        .scope(Scope.SERVER)
                        .handler(call -> call.run(IntStream.range(1, call.count())
                                .mapToObj(call::bytes)
                                .toList())),
                FAMILY.command("PROBE.FAIL", "key")
                        .summary("Throws halfway through its reply, while it holds the key's lock.")
                        .arity(2)
                        .flags(Flag.WRITE)
                        .keys(KeySpec.at(1, KeyFlag.READ_WRITE))
                        .handler(Probe::fail));
    }

    @Override
    public void stop() {
        tap.detach();
    }

    private static void fail(Call call) {
        call.reply().array(2);
        call.reply().oneOrZero(call.keyspace().exists(call.key(1)));
        throw new IllegalStateException("the probe failed on purpose");
    }
}
