package io.mortise.access;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import java.util.Comparator;

/**
 * Why a request is refused.
 *
 * @param position the position of the argument that was refused
 */
record Denial(Reason reason, int position) {

    /** Orders denials by how far the request got. With several selectors, the furthest denial is reported. */
    static final Comparator<Denial> BY_PROGRESS =
            Comparator.comparing(Denial::reason).thenComparingInt(Denial::position);

    /** The command, key or channel that was refused. */
    Bytes object(Command command, Arguments request) {
        return reason == Reason.COMMAND ? Bytes.of(command.name()) : request.bytes(position);
    }

    /** What was not allowed, in the order of the checks. */
    enum Reason {
        AUTH("auth", "auth"),
        COMMAND("command", "cmd"),
        KEY("key", "key"),
        CHANNEL("channel", "channel");

        /** Its name in {@code ACL LOG}. */
        final String text;

        /** Its counter in {@code INFO}. */
        final String counter;

        Reason(String text, String counter) {
            this.text = text;
            this.counter = "acl_access_denied_" + counter;
        }
    }
}
