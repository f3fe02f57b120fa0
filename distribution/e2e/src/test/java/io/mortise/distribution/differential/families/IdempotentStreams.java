package io.mortise.distribution.differential.families;

import io.mortise.distribution.differential.CommandFamily;
import io.mortise.distribution.differential.StreamReplies;
import io.mortise.testkit.Peer;

/** The idempotent producers of Redis 8. Each stream starts in the far future, so automatic IDs just count up, and never expire. */
final class IdempotentStreams extends CommandFamily {
    IdempotentStreams() {
        super("idempotent-streams", Peer.REDIS_8_8);
        storeNewerData();
        define("id", dice -> "9999999999999-" + dice.between(0, 25));
        define("producer", dice -> dice.oneOf("p", "p", "q", "r"));
        define("message", dice -> "m" + dice.between(0, 8));
        define("pair", "('a' | 'b') (1 | 2 | 'long')");

        command("XADD key '9999999999999-*' 'f' 'v'").weight(3).unmutated();
        command("XADD key NOMKSTREAM {(IDMP producer message | IDMPAUTO producer) [MAXLEN count]} '*' pair...")
                .weight(12)
                .except(request -> request.arguments().size() < 3
                        || !request.argument(2).text().equals("NOMKSTREAM")
                        || !request.argument(1).text().startsWith("idempotent"));
        command("XIDMPRECORD key producer message id")
                .weight(3)
                .except(request -> !request.toString().contains("idempotent"));
        command("XCFGSET key {[IDMP-DURATION (100 | 5000)] [IDMP-MAXSIZE (3 | 3 | 100)]}");
        command("XINFO STREAM key").weight(3).compare(StreamReplies.INFO).unmutated();
    }
}
