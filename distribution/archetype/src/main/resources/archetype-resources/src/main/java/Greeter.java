package ${package};

import io.mortise.api.Extension;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The server creates each class that is annotated like this one, and serves its commands. */
@Component
public final class Greeter implements Extension {

    @Override
    public List<Command> commands() {
        return List.of(Family.of("greeter")
                .command("GREET", "key name")
                .summary("Greets a visitor, and counts each name's visits in a hash.")
                .arity(3)
                .flags(Flag.WRITE, Flag.DENY_OOM, Flag.FAST)
                .keys(KeySpec.at(1, KeyFlag.READ_WRITE, KeyFlag.ACCESS, KeyFlag.UPDATE))
                .handler(Greeter::greet));
    }

    /** The declared key is locked while this runs. The server persists and replicates the change. */
    private static void greet(Call call) {
        HashValue visits = call.keyspace().hash(call.key(1));
        Bytes name = call.bytes(2);
        Bytes earlier = visits.get(name);
        long count = earlier == null ? 1 : Numbers.parseOr(earlier, 0) + 1;
        visits.put(name, Bytes.of(count), Expiry.KEEP);
        call.reply().bulk("Hello, " + name + "! This is visit " + count + ".");
    }
}
