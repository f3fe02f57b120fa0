package io.mortise.distribution.differential.families;

import io.mortise.distribution.differential.CommandFamily;
import io.mortise.distribution.differential.Comparison;
import io.mortise.testkit.Peer;

/** The options that only Valkey has. */
final class ValkeyOptions extends CommandFamily {
    ValkeyOptions() {
        super("valkey-options", Peer.VALKEY_9_1);
        define("longitude", dice -> dice.real(13, 14));
        define("latitude", dice -> dice.real(38, 39));
        define("place", "longitude latitude");
        define("name", dice -> "p" + dice.between(0, 40));
        define("polygon", "BYPOLYGON (3 place place place | 5 place place place place place)");

        command("GEOADD key (place name)...").weight(4).unmutated();
        // Unlike Redis, Valkey takes no hexadecimal coordinate.
        command("GEOSEARCH key {polygon [WITHDIST] [WITHHASH]}")
                .weight(3)
                .compare(Comparison.UNORDERED)
                .except(request -> !request.toString().contains(" BYPOLYGON ")
                        || request.toString().contains("0x"));
        command("GEOSEARCH key {polygon (ASC | DESC | COUNT count)}").unmutated();
        command("GEOSEARCHSTORE key:found key polygon").unmutated();
        command("ZSCAN key 0 {[MATCH pattern] (COUNT 10000) NOSCORES}")
                .compare(Comparison.UNORDERED)
                .unmutated();
        command("HSETEX key:fields {(NX | XX) [FNX | FXX]} FIELDS #(field value)")
                .unmutated();
        command("DEL key:fields").unmutated();
    }
}
