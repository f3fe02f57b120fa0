package io.mortise.distribution.differential.families;

import io.mortise.distribution.differential.CommandFamily;
import io.mortise.distribution.differential.Comparison;
import io.mortise.testkit.Peer;

/** {@code INCREX}. */
final class BoundedCounters extends CommandFamily {
    BoundedCounters() {
        super("bounded-counters", Peer.REDIS_8_8);
        define("expiry", "EX seconds | PX millis | EXAT unixtime | PXAT unixmillis | PERSIST");

        command("INCREX key {[BYINT integer] [SATURATE] [LBOUND integer] [UBOUND integer]}")
                .weight(4);
        command("INCREX key {(BYFLOAT float) [SATURATE] [LBOUND float] [UBOUND float]}")
                .weight(2);
        command("INCREX key {[BYINT integer] [SATURATE] [UBOUND integer] expiry [ENX]}")
                .weight(4)
                .expiring();
        command("SET key (integer | float)").unmutated();
        command("DEL key").unmutated();
        command("PEXPIRETIME key").compare(Comparison.MILLIS);
    }
}
