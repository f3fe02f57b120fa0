package io.mortise.distribution.differential.families;

import io.mortise.client.Request;
import io.mortise.distribution.differential.CommandFamily;
import io.mortise.distribution.differential.Comparison;
import java.util.List;

final class Sets extends CommandFamily {
    Sets() {
        super("sets");
        threshold("set-max-intset-entries", 3);
        threshold("set-max-listpack-entries", 5);
        threshold("set-max-listpack-value", 16);
        define("amount", dice -> dice.between(-12, 12));

        command("SADD key member...").weight(8);
        command("SADD key integer...").weight(3);
        command("SREM key member...").weight(2);
        command("SMOVE key key member").weight(2);
        command("SISMEMBER key member");
        command("SMISMEMBER key member...");
        command("SCARD key");
        command("SMEMBERS key").compare(Comparison.UNORDERED);
        command("SSCAN key 0 {[MATCH pattern] (COUNT 10000)}")
                .compare(Comparison.UNORDERED)
                .unmutated();
        command("SRANDMEMBER key [amount]").compare(Comparison.SHAPE).avoiding(-1e19, -1000);
        command("SPOP key [count]")
                .compare(Comparison.SHAPE)
                .realign((request, expected, actual) -> List.of(
                        Request.of("SADD", request.argument(1), expected.leaves()),
                        Request.of("SREM", request.argument(1), actual.leaves())));

        command("(SINTER | SUNION | SDIFF) key...").weight(3).compare(Comparison.UNORDERED);
        command("(SINTERSTORE | SUNIONSTORE | SDIFFSTORE) key key...").weight(2);
        command("SINTERCARD #key [LIMIT count]");
    }
}
