package io.mortise.distribution.differential.families;

import io.mortise.client.Request;
import io.mortise.distribution.differential.CommandFamily;
import io.mortise.distribution.differential.Comparison;
import io.mortise.testkit.Peer;
import java.util.Locale;

/** The conditional writes and deletes that came after Redis 7.4. */
final class ConditionalStrings extends CommandFamily {
    ConditionalStrings() {
        super("conditional-strings", Peer.REDIS_8_8);
        define("token", "'a' | 'b' | 1 | value");
        // The digests are those of "a" and "b".
        define("comparison", "(IFEQ | IFNE) token | (IFDEQ | IFDNE) ('e6c632b61e964e1f' | '575A0B1C44D8843F')");
        define("expiry", "EX seconds | PX millis | EXAT unixtime | PXAT unixmillis | KEEPTTL");

        command("SET key token {comparison [GET]}").weight(2).except(ConditionalStrings::isAnsweredTwice);
        command("MSETEX #(key token) [NX | XX]");
        // With an expiry time the events are those of Redis 7.4's SET. Redis 8.8 raises only "del" for a time
        // that is past, and its MSETEX raises "expire" before "set".
        command("SET key token {comparison [GET] [expiry]}")
                .weight(4)
                .except(ConditionalStrings::isAnsweredTwice)
                .expiring()
                .ignoringEvents();
        command("SET key token (NX | XX | GET | comparison | expiry)...")
                .weight(2)
                .except(ConditionalStrings::isAnsweredTwice)
                .expiring()
                .ignoringEvents();
        command("DELEX key");
        command("DELEX key comparison").weight(2);
        command("MSETEX #(key token) {[NX | XX] [expiry]}").weight(4).expiring().ignoringEvents();
        command("(GET | DIGEST) key").weight(2);
        command("PEXPIRETIME key").compare(Comparison.MILLIS);
    }

    /** With {@code GET} and a digest of the wrong length, Redis 8.8 sends both the old value and an error. */
    private static boolean isAnsweredTwice(Request request) {
        String text = request.toString().toUpperCase(Locale.ROOT);
        return text.contains(" GET") && text.matches(".* IFD(EQ|NE) (?![0-9A-F]{16}( |$)).*");
    }
}
