package io.mortise.distribution.differential.families;

import io.mortise.distribution.differential.CommandFamily;
import io.mortise.testkit.Peer;

/** The conditional delete that only Valkey has. */
final class ValkeyStrings extends CommandFamily {
    ValkeyStrings() {
        super("valkey-strings", Peer.VALKEY_9_1);
        define("token", "'a' | 'b' | 1 | value");

        command("SET key token").unmutated();
        command("DELIFEQ key token");
    }
}
