package io.mortise.distribution.differential.families;

import io.mortise.distribution.differential.CommandFamily;

final class Lists extends CommandFamily {
    Lists() {
        super("lists");
        define("element", "member | member | member | value");
        define("end", "LEFT | RIGHT");
        define("rank", dice -> dice.between(-3, 3));

        command("(LPUSH | RPUSH) key element...").weight(24);
        command("(LPUSHX | RPUSHX) key element...").weight(4);
        command("(LPOP | RPOP) key [count]").weight(6);
        command("LMPOP #key end [COUNT count]").weight(4);
        command("LMOVE key key end end").weight(4);
        command("RPOPLPUSH key key").weight(2);

        command("LLEN key").weight(2);
        command("LINDEX key index").weight(4);
        command("LRANGE key index index").weight(6);
        command("LPOS key member {[RANK rank] [COUNT count] [MAXLEN count]}").weight(6);

        // On a short list Redis cuts LSET's index to 32 bits, and overwrites an element that was not meant.
        command("LSET key (rank | count | -5) element")
                .weight(4)
                .avoiding(0x1p31, 1e19)
                .avoiding(-1e19, -0x1p31);
        command("LINSERT key (BEFORE | AFTER) member element").weight(6);
        command("LREM key (rank | integer) member").weight(4);
        command("LTRIM key (count (-1 | -2) | index index)").weight(2);

        // Rare, because Redis takes up to a tenth of a second to end even the shortest wait.
        command("(BLPOP | BRPOP) key key... 0.001 | BLMPOP 0.001 3 key key key end [COUNT count]"
                        + " | (BLMOVE key key end end | BRPOPLPUSH key key) 0.001")
                .unmutated();
    }
}
