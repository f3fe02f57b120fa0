package io.mortise.distribution.differential.families;

import io.mortise.distribution.differential.CommandFamily;
import io.mortise.distribution.differential.StreamReplies;
import io.mortise.testkit.Peer;

/** What Redis 8 adds to deleting, trimming and claiming. */
final class NewerStreams extends CommandFamily {
    NewerStreams() {
        super("newer-streams", Peer.REDIS_8_8);
        storeNewerData();
        define("id", dice -> "2-" + dice.between(0, 25));
        define("length", dice -> dice.between(0, 30));
        define("group", dice -> dice.oneOf("g", "g", "h"));
        define("consumer", dice -> dice.oneOf("ann", "bob", ""));
        define("policy", "KEEPREF | DELREF | ACKED");
        define("trim", "MAXLEN [=] length | MINID [=] id | MAXLEN ~ length");

        // Redis trims with ACKED only up to the end of a block, so each stream is kept within one.
        command("XADD key '2-*' 'f' 'v'").weight(12).unmutated();
        command("XADD key {[NOMKSTREAM] [policy] [trim]} '2-*' 'f' 'v'").unmutated();
        command("XTRIM key {trim (DELREF | ACKED)}")
                .except(request -> !request.toString().matches(".* (DELREF|ACKED).*"));
        command("XDELEX key {[policy] (IDS #id)}").weight(2);
        command("XACKDEL key group {[policy] (IDS #id)}").weight(4);
        command("XNACK key group (SILENT | FAIL | FATAL) {(IDS #id) [RETRYCOUNT count] [FORCE]}")
                .weight(5)
                .avoiding(1e18, 1e19);
        command("XGROUP CREATE key group 0 MKSTREAM").weight(2).unmutated();
        command("XGROUP (DELCONSUMER key group consumer | SETID key group id)").unmutated();
        command("XREADGROUP GROUP group consumer COUNT 3 STREAMS key '>'")
                .weight(4)
                .unmutated();
        // Only released entries have been idle for so long. The order of the others rests on the clock.
        command(
                        "XREADGROUP GROUP group consumer {(CLAIM 1000000000000) [COUNT count] [NOACK]} STREAMS (key '>' | key key '>' '>')")
                .weight(3)
                .avoiding(0, 1e11)
                .compare(StreamReplies.CLAIMED)
                .except(request ->
                        !request.toString().endsWith(">") || request.toString().matches(".*CLAIM \\d{1,11} .*"));
        command("XCLAIM key group consumer 100000000 id... [JUSTID]").unmutated();
        command("XAUTOCLAIM key group consumer 100000000 0 [COUNT 2]").unmutated();
        command("XACK key group id...").weight(2).unmutated();
        command("XPENDING key group").unmutated();
        command("XPENDING key group [IDLE 100000000] '-' '+' 100 [consumer]")
                .compare(StreamReplies.PENDING)
                .unmutated();
        command("XINFO STREAM key FULL").compare(StreamReplies.INFO).unmutated();
        command("(DEL key | XLEN key)").unmutated();
    }
}
