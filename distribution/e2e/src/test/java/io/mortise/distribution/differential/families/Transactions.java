package io.mortise.distribution.differential.families;

import io.mortise.distribution.differential.CommandFamily;

final class Transactions extends CommandFamily {
    Transactions() {
        super("transactions");
        include("strings", "lists", "keys");

        command("MULTI").weight(2);
        command("EXEC").weight(4);
        command("DISCARD");
        command("WATCH anykey...").weight(2);
        command("UNWATCH");
    }
}
