package io.mortise.distribution.differential.families;

import io.mortise.client.Request;
import io.mortise.distribution.differential.CommandFamily;
import io.mortise.distribution.differential.Comparison;

final class Hashes extends CommandFamily {
    Hashes() {
        super("hashes");
        threshold("hash-max-listpack-entries", 4);
        threshold("hash-max-listpack-value", 16);
        define("amount", dice -> dice.between(-12, 12));
        define("fields", "[NX | XX | GT | LT] FIELDS #field");

        command("HSET key (field (value | integer | float))...").weight(8);
        command("HMSET key (field value)...");
        command("HSETNX key field value");
        command("HDEL key field...").weight(2);
        command("HINCRBY key field integer").weight(2);
        command("HINCRBYFLOAT key field float").weight(2);
        command("(HGET | HEXISTS | HSTRLEN) key field").weight(3);
        command("HMGET key field...");
        command("HLEN key");
        command("HGETALL key").compare(Comparison.PAIRS);
        command("(HKEYS | HVALS) key").compare(Comparison.UNORDERED);
        command("HRANDFIELD key [amount [WITHVALUES]]")
                .compare(Comparison.SHAPE)
                .avoiding(-1e19, -1000);
        // Only a walk that ends in one step can be compared, since each server has its own cursors.
        command("HSCAN key 0 {[MATCH pattern] (COUNT 10000)}")
                .compare(Comparison.PAIRS)
                .unmutated();
        command("HSCAN key 0 {[MATCH pattern] (COUNT 10000) NOVALUES}")
                .compare(Comparison.UNORDERED)
                .unmutated();

        command("(HEXPIRE key (seconds | 0) | HPEXPIRE key millis) fields")
                .weight(2)
                .except(Hashes::endsWithCondition)
                .expiring();
        command("(HEXPIREAT key unixtime | HPEXPIREAT key unixmillis) fields")
                .weight(3)
                .except(Hashes::endsWithCondition);
        command("(HTTL | HEXPIRETIME) key FIELDS #field").compare(Comparison.SECONDS);
        command("(HPTTL | HPEXPIRETIME) key FIELDS #field").compare(Comparison.MILLIS);
        command("HPERSIST key FIELDS #field");
    }

    /** Mortise takes a condition after the fields, as Redis 8 does. */
    private static boolean endsWithCondition(Request request) {
        return request.toString().matches("(?i).* (NX|XX|GT|LT)");
    }
}
