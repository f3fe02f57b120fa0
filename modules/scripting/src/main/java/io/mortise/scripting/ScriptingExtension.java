package io.mortise.scripting;

import io.mortise.api.Extension;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Component;

/** Publishes the scripting commands. */
@Component(service = Extension.class)
public final class ScriptingExtension implements Extension {
    private static final Family SCRIPTING = Family.of("scripting", "scripting");

    @Override
    public List<Command> commands() {
        return List.of(FLUSH);
    }

    private static final Command FLUSH = SCRIPTING
            .command("FUNCTION FLUSH", "[ASYNC | SYNC]")
            .summary("Deletes every library.")
            .arity(-2)
            .flags(Flag.WRITE, Flag.NO_SCRIPT, Flag.VERBATIM)
            .scope(Scope.SERVER)
            .handler(ScriptingExtension::flush);

    private static void flush(Call call) {
        if (call.count() > 3 || (call.count() == 3 && !call.is(2, "SYNC") && !call.is(2, "ASYNC"))) {
            throw new CommandException("ERR FUNCTION FLUSH only supports SYNC|ASYNC option");
        }
        call.server().replaceLibraries(Map.of());
        call.reply().ok();
    }
}
