package io.mortise.distribution.differential.families;

import io.mortise.client.Reply;
import io.mortise.distribution.differential.CommandFamily;
import io.mortise.distribution.differential.CommandTemplate;
import io.mortise.distribution.differential.Comparison;
import io.mortise.testkit.Order;
import java.util.List;
import java.util.regex.Pattern;

final class SortedSets extends CommandFamily {
    /** Ranges of names are defined only where all scores are equal, so they have a key of their own. */
    private static final String NAMES = "names";

    private static final Pattern NEGATIVE_OFFSET = Pattern.compile("(?i)LIMIT -");

    /** The number itself, or a weight that could make it: zero, or a negative one. */
    private static final Pattern NEGATIVE_ZERO = Pattern.compile("(?i) -0(\\.0)?( |$)|WEIGHTS( .*)? (-|0(\\.0)?( |$))");

    SortedSets() {
        super("sorted-sets");
        include("sets");
        threshold("zset-max-listpack-entries", 4);
        threshold("zset-max-listpack-value", 16);
        define("amount", dice -> dice.between(-12, 12));
        define("limit", "LIMIT count (count | -1)");

        storing("ZADD key (float member)...").weight(12);
        storing("ZADD key {[NX | XX] [GT | LT] [CH] [INCR]} (float member)...").weight(6);
        storing("ZINCRBY key float member").weight(2);
        command("ZREM key member...").weight(2);
        command("ZCARD key");
        command("ZSCORE key member");
        command("ZMSCORE key member...");
        command("(ZRANK | ZREVRANK) key member [WITHSCORE]").weight(2);
        command("ZRANDMEMBER key [amount [WITHSCORES]]")
                .compare(Comparison.SHAPE)
                .avoiding(-1e19, -1000);
        // Redis writes a large set's scores with more digits here than elsewhere.
        command("ZSCAN key 0 {[MATCH pattern] (COUNT 10000)}")
                .compare(SortedSets::samePage)
                .unmutated();

        command("(ZPOPMIN | ZPOPMAX) key [count]");
        command("ZMPOP #key (MIN | MAX) [COUNT count]");
        command("(BZPOPMIN | BZPOPMAX) key... 0.001").unmutated();
        command("BZMPOP 0.001 #key (MIN | MAX) [COUNT count]").unmutated();

        declareRanges();
        declareNameRanges();
        declareAlgebra();
    }

    private void declareRanges() {
        define(
                "bound",
                dice -> dice.oneOf("", "", "(") + ""
                        + (dice.percent(75)
                                ? dice.between(-20, 20) / 2.0
                                : dice.oneOf("-inf", "+inf", "inf", "0", "-0")));
        command("ZRANGE key index index {[REV] [WITHSCORES]}").weight(2);
        command("ZREVRANGE key index index [WITHSCORES]");
        command("ZRANGESTORE key key index index [REV]");
        paged("ZRANGE key bound bound {BYSCORE [REV] [limit] [WITHSCORES]}").weight(2);
        paged("(ZRANGEBYSCORE | ZREVRANGEBYSCORE) key bound bound {[limit] [WITHSCORES]}")
                .weight(2);
        paged("ZRANGESTORE key key bound bound {BYSCORE [REV] [limit]}");
        command("(ZCOUNT | ZREMRANGEBYSCORE) key bound bound").weight(2);
        command("ZREMRANGEBYRANK key index index");
    }

    private void declareNameRanges() {
        define("names", dice -> NAMES);
        define(
                "name",
                dice -> dice.percent(25) ? dice.oneOf("-", "+") : dice.oneOf("[m", "(m") + "" + dice.between(0, 11));
        command("ZADD names (0 member)...").weight(3).unmutated();
        for (String syntax : List.of(
                "ZRANGE names name name {BYLEX [REV] [limit]}",
                "(ZRANGEBYLEX | ZREVRANGEBYLEX) names name name [limit]",
                "(ZLEXCOUNT | ZREMRANGEBYLEX) names name name")) {
            paged(syntax)
                    .except(request -> request.arguments().size() > 1
                            && !request.argument(1).text().equals(NAMES));
        }
        command("ZRANGESTORE key names name name {BYLEX [REV] [limit]}").unmutated();
    }

    private void declareAlgebra() {
        define("input", "key | key | key:sets");
        define("scoring", "{[WEIGHTS float*] [AGGREGATE (SUM | MIN | MAX)]}");
        command("(ZUNION | ZINTER) #input {scoring [WITHSCORES]}").weight(3);
        storing("(ZUNIONSTORE | ZINTERSTORE) key #input scoring").weight(2);
        command("ZDIFF #input [WITHSCORES]");
        command("ZDIFFSTORE key #input");
        command("ZINTERCARD #input [LIMIT count]");
    }

    /** Stores no negative zero: whether Redis keeps its sign depends on when it chooses the set's encoding. */
    private CommandTemplate storing(String syntax) {
        return command(syntax)
                .except(request -> NEGATIVE_ZERO.matcher(request.toString()).find());
    }

    /** Leaves out negative offsets: Redis documents an empty reply, but counts from the end in a large set. */
    private CommandTemplate paged(String syntax) {
        return command(syntax)
                .except(request -> NEGATIVE_OFFSET.matcher(request.toString()).find());
    }

    private static boolean samePage(Reply expected, Reply actual) {
        return Comparison.within(0).agree(Order.PAIRS.normalize(expected), Order.PAIRS.normalize(actual));
    }
}
