package io.mortise.distribution.differential.families;

import io.mortise.distribution.differential.CommandFamily;
import io.mortise.distribution.differential.CommandTemplate;
import io.mortise.distribution.differential.SeededRandom;
import io.mortise.distribution.differential.StreamReplies;

final class Streams extends CommandFamily {
    private static final String MAX = "18446744073709551615";

    Streams() {
        super("streams");
        threshold("stream-node-max-entries", 3);
        threshold("stream-node-max-bytes", 120);
        define("id", Streams::id);
        define("rising", dice -> (dice.percent(85) ? 2 : dice.between(0, 2)) + "-*");
        define("bound", dice -> dice.percent(30) ? dice.oneOf("-", "+") : dice.oneOf("", "", "(") + id(dice));
        define("length", dice -> dice.between(0, 30));
        define("trim", "(MAXLEN [= | ~] length | MINID [= | ~] id) [LIMIT count]");

        adding("XADD key rising 'f' value").weight(14);
        adding("XADD key (rising | id) (field value)...").weight(4);
        adding("XADD key {[NOMKSTREAM] [trim]} rising field value").weight(2);
        command("XTRIM key trim");
        command("XDEL key id...").weight(2);
        command("XSETID key id {[ENTRIESADDED length] [MAXDELETEDID id]}");
        command("XLEN key");
        command("XRANGE key (bound | '-') (bound | '+') [COUNT count]").weight(2);
        command("XREVRANGE key (bound | '+') (bound | '-') [COUNT count]").weight(2);
        command("XREAD [COUNT count] STREAMS (key (id | '$' | '+') | key key id (id | '$' | '+'))");
        command("XINFO STREAM key [FULL [COUNT count]]").compare(StreamReplies.INFO);
        command("(DEL key | XLEN key | XLEN key)");
        declareGroups();
    }

    private void declareGroups() {
        define("group", dice -> dice.oneOf("g", "g", "g", "STREAMS"));
        define("consumer", dice -> dice.oneOf("ann", "bob", "cy"));
        define("idle", "0 | 0 | 0 | 100000000");
        define("next", "'>' | '>' | '>' | 0 | id");

        command("XGROUP CREATE key group (0 | id | '$') {[MKSTREAM] [ENTRIESREAD length]}")
                .weight(3);
        command("XGROUP SETID key group (0 | id | '$') [ENTRIESREAD length]");
        command("XGROUP (DESTROY key group | (CREATECONSUMER | DELCONSUMER) key group consumer)");
        command("XREADGROUP GROUP group consumer {[COUNT count] [NOACK]} STREAMS key next")
                .weight(3);
        command("XREADGROUP GROUP group consumer COUNT 2 STREAMS (key next | key key next next)")
                .weight(3);
        command("XACK key group id...").weight(2);
        command("XPENDING key group").unmutated();
        timed("XPENDING key group [IDLE idle] (bound | '-') (bound | '+') count [consumer]")
                .compare(StreamReplies.PENDING);
        timed("XCLAIM key group consumer idle id... {[IDLE 200000000] [RETRYCOUNT count] [FORCE] [JUSTID] [LASTID id]}")
                .weight(3);
        timed("XAUTOCLAIM key group consumer idle (bound | 0) {[COUNT count] [JUSTID]}")
                .weight(2)
                .avoiding(1e7, 1e18);
        command("XINFO GROUPS key").weight(3);
        command("XINFO CONSUMERS key group").compare(StreamReplies.INFO);
    }

    private static String id(SeededRandom dice) {
        if (dice.percent(2)) {
            return dice.oneOf("0-0", "0-" + MAX, "1-" + MAX, "+1", "02-01", "2-", MAX + "0") + "";
        }
        return dice.percent(10) ? dice.between(0, 2) + "" : dice.oneOf(1, 2, 2, 2, 2) + "-" + dice.between(0, 20);
    }

    /** Leaves out automatic ids, which each server takes from its own clock. */
    private CommandTemplate adding(String syntax) {
        return command(syntax)
                .except(request -> request.arguments().stream()
                        .anyMatch(word -> word.text().equals("*")));
    }

    /** Keeps mutations from bringing in an idle time that passes during the run. */
    private CommandTemplate timed(String syntax) {
        return command(syntax).avoiding(1, 10_000_000);
    }
}
