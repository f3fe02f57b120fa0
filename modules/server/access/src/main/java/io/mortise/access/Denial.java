package io.mortise.access;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import java.util.Comparator;

/**
 * Why a request is refused.
 *
 * @param position the word that is at fault
 */
record Denial(Reason reason, int position) {

    /** Of several selectors' denials the greatest is reported: that of the one which came closest to allowing. */
    static final Comparator<Denial> PROGRESS =
            Comparator.comparing(Denial::reason).thenComparingInt(Denial::position);

    /** The command, key or channel. */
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
        final String word;

        /** Its counter in {@code INFO}. */
        final String counter;

        Reason(String word, String counter) {
            this.word = word;
            this.counter = "acl_access_denied_" + counter;
        }
    }
}
