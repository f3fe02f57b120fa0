package io.mortise.core.execution;

import io.mortise.api.command.Command;
import io.mortise.api.keyspace.Key;
import io.mortise.core.command.Request;
import io.mortise.core.keyspace.ThreadKeyspace;
import io.mortise.core.session.ClientSession;
import io.mortise.spi.routing.RoutedRequest;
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
record KernelRoutedRequest(
        int slot,
        ClientSession session,
        List<Request> parts,
        @Nullable Request outer,
        ThreadKeyspace keyspace) implements RoutedRequest {

    @Override
    public List<Command> commands() {
        return parts.stream().map(Request::command).toList();
    }

    @Override
    public boolean isNested() {
        return outer != null;
    }

    @Override
    public int keyCount() {
        return keys().size();
    }

    /** A request that is only being queued may lack its locks. Its keys are looked at when the transaction runs. */
    @Override
    public int missingKeyCount() {
        session.setSeesData(); // An ASK tells of a deletion, and must not be sent before the deletion is safe.
        Set<Key> keys = keys();
        if (outer != null) {
            outer.keys().forEach(keys::remove);
        }
        Command command = parts.get(0).command();
        return (int) keys.stream()
                .filter(key -> keyspace.isLockedAndAbsent(session, command, key))
                .count();
    }

    private Set<Key> keys() {
        return parts.stream().flatMap(part -> part.keys().stream()).collect(Collectors.toCollection(HashSet::new));
    }
}
