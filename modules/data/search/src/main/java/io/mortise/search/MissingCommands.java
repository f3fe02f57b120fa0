package io.mortise.search;

import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import java.util.List;

/** The commands of Redis's search module that are left out. Each gets an error that says so, and what to use. */
final class MissingCommands {

    private MissingCommands() {}

    static List<Command> commands() {
        return List.of(
                refusing("FT.PROFILE", "FT.EXPLAIN and SLOWLOG"),
                refusing("FT.HYBRID", "FT.SEARCH with a filter before KNN"),
                refusing("FT.ADD", "HSET"),
                refusing("FT.SAFEADD", "HSET"),
                refusing("FT.DEL", "DEL"),
                refusing("FT.GET", "HGETALL"),
                refusing("FT.MGET", "HGETALL"),
                refusing("FT.SYNADD", "FT.SYNUPDATE"));
    }

    private static Command refusing(String name, String alternative) {
        return SearchFamily.describing(name, "[argument...]", -1, "Is not supported. Use " + alternative + ".")
                .handler(call -> {
                    throw new CommandException("ERR " + name + " is not supported. Use " + alternative);
                });
    }
}
