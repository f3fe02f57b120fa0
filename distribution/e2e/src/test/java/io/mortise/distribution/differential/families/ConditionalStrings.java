package io.mortise.distribution.differential.families;

import io.mortise.distribution.differential.CommandFamily;
import io.mortise.distribution.differential.Comparison;
import io.mortise.testkit.Peer;

/** The conditional writes and deletes that came after Redis 7.4. */
final class ConditionalStrings extends CommandFamily {
    ConditionalStrings() {
        super("conditional-strings", Peer.REDIS_8_8);
        define("token", "'a' | 'b' | 1 | value");
        define("comparison", "(IFEQ | IFNE) token");
        define("expiry", "EX seconds | PX millis | EXAT unixtime | PXAT unixmillis | KEEPTTL");

        command("SET key token {comparison [GET]}").weight(2);
        command("MSETEX #(key token) [NX | XX]");
        // With an expiry time the events are those of Redis 7.4's SET. Redis 8.8 raises only "del" for a time
        // that is past, and its MSETEX raises "expire" before "set".
        command("SET key token {comparison [GET] [expiry]}")
                .weight(4)
                .expiring()
                .ignoringEvents();
        command("SET key token (NX | XX | GET | comparison | expiry)...")
                .weight(2)
                .expiring()
                .ignoringEvents();
        command("DELEX key");
        command("DELEX key comparison").weight(2);
        command("MSETEX #(key token) {[NX | XX] [expiry]}").weight(4).expiring().ignoringEvents();
        command("GET key");
        command("PEXPIRETIME key").compare(Comparison.MILLIS);
    }
}
