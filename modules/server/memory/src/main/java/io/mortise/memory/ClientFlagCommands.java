package io.mortise.memory;

import static io.mortise.api.command.Flag.ADMIN;
import static io.mortise.api.command.Flag.LOADING;
import static io.mortise.api.command.Flag.NO_SCRIPT;
import static io.mortise.api.command.Flag.STALE;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.spi.session.SystemSession;
import java.util.List;

/** {@code CLIENT NO-EVICT} and {@code CLIENT NO-TOUCH}. Each shows as a flag in {@code CLIENT LIST}. */
final class ClientFlagCommands {

    private static final String FLAGS = "flags";
    private static final String NO_EVICT_LETTER = "e";
    private static final String NO_TOUCH_LETTER = "T";

    private ClientFlagCommands() {}

    static List<Command> commands() {
        return List.of(NO_EVICT, NO_TOUCH);
    }

    static void forget(SystemSession session) {
        show(session, NO_EVICT_LETTER, false);
        show(session, NO_TOUCH_LETTER, false);
    }

    private static final Command NO_EVICT = declare("CLIENT NO-EVICT")
            .summary("Makes this client one of the last to be closed when clients together hold too much memory.")
            .flags(ADMIN)
            .handler(call -> SystemSession.of(call).setEvictable(!toggle(call, NO_EVICT_LETTER)));

    private static final Command NO_TOUCH = declare("CLIENT NO-TOUCH")
            .summary("Keeps this client's commands, other than TOUCH, from counting as uses of their keys.")
            .handler(call -> SystemSession.of(call).setTouching(!toggle(call, NO_TOUCH_LETTER)));

    private static Command.Builder declare(String name) {
        return Family.CONNECTION.command(name, "<ON | OFF>").arity(3).flags(NO_SCRIPT, LOADING, STALE);
    }

    private static boolean toggle(Call call, String letter) {
        boolean on = call.is(2, "ON");
        if (!on && !call.is(2, "OFF")) {
            throw CommandException.syntax();
        }
        show(SystemSession.of(call), letter, on);
        call.reply().ok();
        return on;
    }

    private static void show(SystemSession session, String letter, boolean on) {
        session.attributes().merge(FLAGS, on ? letter : "", (old, added) -> old.replace(letter, "") + added);
    }
}
