package io.mortise.distribution.differential.families;

import io.mortise.distribution.differential.CommandFamily;
import io.mortise.testkit.Peer;

/** The ways in which Redis 8 combines values, and the commands that replace a key and so raise its new events. */
final class Overwrites extends CommandFamily {
    Overwrites() {
        super("overwrites", Peer.REDIS_8_8);
        define("inputs", "#key:ranked {[WEIGHTS float*] (AGGREGATE COUNT)}");

        command("SET key value [KEEPTTL]").weight(4).unmutated();
        command("(APPEND key value | GETSET key value | MSET (key value)... | INCR key | GET key)")
                .weight(2)
                .unmutated();
        command("SETBIT key (7 | 1100000) 1").unmutated();
        command("BITOP (DIFF | DIFF1 | ANDOR | ONE) key key key...").weight(6);
        command("ZADD key:ranked (float member)...").weight(3).unmutated();
        command("SADD key:ranked member").unmutated();
        command("(ZUNION | ZINTER) inputs WITHSCORES").weight(2);
        command("(ZUNIONSTORE | ZINTERSTORE) (key | key:ranked) inputs").weight(2);
        command("(RENAME key:ranked key | RENAME key key | COPY key:ranked key REPLACE | DEL key:ranked)")
                .unmutated();
    }
}
