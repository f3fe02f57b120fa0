package io.mortise.core.dispatch;

import io.mortise.api.cluster.Router;
import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.core.keyspace.Access;
import io.mortise.core.keyspace.Database;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A request as the router sees it.
 *
 * @param parts the request, or those of its transaction
 * @param outer the request that runs it within itself, if any
 */
record KernelErrand(
        Desk desk,
        ClientSession session,
        int slot,
        List<Request> parts,
        @Nullable Request outer) implements Router.Errand {

    @Override
    public boolean isAsking() {
        return session.isAsking() || (parts.size() == 1 && command(0).has(Flag.ASKING));
    }

    @Override
    public boolean isNested() {
        return outer != null;
    }

    @Override
    public boolean writes() {
        return parts.stream().anyMatch(part -> part.route().command().has(Flag.WRITE));
    }

    @Override
    public boolean isTransfer() {
        return parts.size() == 1 && command(0).name().equals("migrate");
    }

    @Override
    public int keyCount() {
        return keys().size();
    }

    /** A request that is only being queued may lack its locks. Its keys are looked at when the transaction runs. */
    @Override
    public int missingKeyCount() {
        session.noteSightOfData(); // An ASK tells of a deletion, and must not leave before that is safe.
        Database database = desk.dispatch().databases.get(session.database());
        Set<Key> keys = keys();
        keys.removeIf(key -> !desk.step().holds(database, key));
        if (outer != null) {
            outer.keys().forEach(keys::remove);
        }
        Keyspace keyspace = new Access(desk.step(), session, command(0), false).keyspace(session.database());
        return (int) keys.stream().filter(key -> keyspace.details(key) == null).count();
    }

    private Set<Key> keys() {
        return parts.stream().flatMap(part -> part.keys().stream()).collect(Collectors.toCollection(HashSet::new));
    }

    private Command command(int part) {
        return parts.get(part).route().command();
    }
}
