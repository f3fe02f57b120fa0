package io.mortise.distribution.differential.families;

import io.mortise.distribution.differential.CommandFamily;
import io.mortise.distribution.differential.Comparison;
import io.mortise.testkit.Peer;

final class NewerHashes extends CommandFamily {
    NewerHashes() {
        super("newer-hashes", Peer.REDIS_8_8);
        threshold("hash-max-listpack-entries", 4);
        define("value", dice -> dice.percent(95) ? "v" + dice.between(0, 30) : "x".repeat(65));
        define("expiry", "EX seconds | PX millis | EXAT unixtime | PXAT unixmillis");

        command("HSETEX key {[FNX | FXX] [expiry | KEEPTTL] (FIELDS #(field value))}")
                .weight(4)
                .expiring();
        command("HGETEX key {[expiry | PERSIST] (FIELDS #field)}").weight(3).expiring();
        command("HGETDEL key FIELDS #field");
        command("HPEXPIREAT key unixmillis FIELDS #field (NX | XX | GT | LT)").unmutated();
        command("HPEXPIRETIME key FIELDS #field").compare(Comparison.MILLIS).unmutated();
    }
}
