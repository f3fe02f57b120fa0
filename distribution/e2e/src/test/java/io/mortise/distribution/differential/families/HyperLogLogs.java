package io.mortise.distribution.differential.families;

import io.mortise.distribution.differential.CommandFamily;

final class HyperLogLogs extends CommandFamily {
    HyperLogLogs() {
        super("hyperloglog");

        threshold("hll-sparse-max-bytes", 60);
        define("element", dice -> dice.between(0, 1_000_000));
        define("ten", "element element element element element element element element element element");
        define("crowd", "ten ten ten ten ten ten ten ten");

        command("PFADD key [(member | value)...]").weight(4);
        command("PFADD key crowd...").weight(4);
        command("PFCOUNT key").weight(3);
        command("PFCOUNT key...");
        command("PFMERGE key...");
        command("GET key").weight(3);
        command("DEL key");
    }
}
