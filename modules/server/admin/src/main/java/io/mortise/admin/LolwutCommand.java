package io.mortise.admin;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.READ_ONLY;

import io.mortise.api.Server;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import java.util.List;

/** {@code LOLWUT}: draws a random joint between two boards. Clients read the server's version from the last line. */
final class LolwutCommand {
    private static final int WIDTH = 48;
    private static final int FINGERS = 6;
    private static final int DEEPEST = 12;

    private LolwutCommand() {}

    static List<Command> commands() {
        return List.of(Family.SERVER
                .command("LOLWUT", "[VERSION version:integer]")
                .summary("Draws a picture, and names the server's version.")
                .arity(-1)
                .flags(READ_ONLY, FAST)
                .handler(LolwutCommand::draw));
    }

    private static void draw(Call call) {
        if (call.count() >= 3 && call.is(1, "VERSION")) {
            call.integer(2); // The picture is the same for all versions, but the version must be a number.
        }
        StringBuilder text = new StringBuilder();
        for (int finger = 0; finger < FINGERS; finger++) {
            int depth = call.random().nextInt(2, DEEPEST + 1);
            int seam = WIDTH / 2 + (finger % 2 == 0 ? depth : -depth);
            text.append(("#".repeat(seam) + " " + "=".repeat(WIDTH - seam) + "\n").repeat(2));
        }
        text.append("\nMortise " + call.server().version() + ". Redis ver. " + Server.REDIS_VERSION + "\n");
        call.reply().verbatim(Bytes.of(text.toString()));
    }
}
