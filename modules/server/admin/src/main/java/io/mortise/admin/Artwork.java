package io.mortise.admin;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.READ_ONLY;

import io.mortise.api.Server;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import java.util.List;

/** {@code LOLWUT}: two boards and the joint between them, cut anew each time. Clients read the version from its end. */
final class Artwork {
    private static final int WIDTH = 48;
    private static final int FINGERS = 6;
    private static final int DEEPEST = 12;

    private Artwork() {}

    static List<Command> commands() {
        return List.of(Family.SERVER
                .command("LOLWUT", "[VERSION version:integer]")
                .summary("Draws a picture, and names the server's version.")
                .arity(-1)
                .flags(READ_ONLY, FAST)
                .handler(Artwork::draw));
    }

    private static void draw(Call call) {
        if (call.count() >= 3 && call.is(1, "VERSION")) {
            call.integer(2); // There is one picture for all versions, but the word has to be a number.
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
