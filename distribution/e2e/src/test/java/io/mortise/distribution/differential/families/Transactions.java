package io.mortise.distribution.differential.families;

import io.mortise.distribution.differential.Family;

final class Transactions extends Family {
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
