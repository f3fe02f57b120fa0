package io.mortise.distribution.differential.families;

import io.mortise.distribution.differential.CommandFamily;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

final class Strings extends CommandFamily {
    Strings() {
        super("strings");
        define("expiry", "EX seconds | PX millis | EXAT unixtime | PXAT unixmillis");
        define("offset", dice -> dice.percent(95) ? dice.between(0, 20) : dice.oneOf(100, 5000, 536_870_912));
        define("text", dice -> dice.oneOf("ohmytext", "mynewtext", "abcabcab", "bacbab", "a", ""));
        define(
                "bases",
                dice -> Stream.generate(() -> dice.pick(List.of("A", "C", "G", "T")))
                        .limit(dice.between(1, 200))
                        .collect(Collectors.joining()));

        command("SET key (value | text)").weight(4);
        command("SET key value {[NX | XX] [GET] [expiry | KEEPTTL]}").weight(4).expiring();
        command("SET key value (NX | XX | GET | KEEPTTL | PERSIST | expiry)...").expiring();
        command("SETNX key value");
        command("SETEX key seconds value").expiring();
        command("PSETEX key millis value").expiring();
        command("MSET (key value)...");
        command("MSETNX (key value)...");

        command("GET key").weight(2);
        command("MGET key...");
        command("GETSET key value");
        command("GETDEL key");
        command("GETEX key [expiry | PERSIST] [expiry | PERSIST]").weight(2).expiring();

        command("APPEND key value").weight(2);
        command("STRLEN key");
        command("(GETRANGE | SUBSTR) key index index").weight(2);
        command("SETRANGE key offset value").weight(2).avoiding(10_000, 536_870_911);
        command("LCS key:lcs key:lcs {[LEN] [IDX] [MINMATCHLEN count] [WITHMATCHLEN]}")
                .weight(2);
        command("SET key:lcs (text | bases)");

        command("(INCR | DECR) key").weight(2);
        command("(INCRBY | DECRBY) key integer").weight(2);
        command("INCRBYFLOAT key float").weight(2);
    }
}
