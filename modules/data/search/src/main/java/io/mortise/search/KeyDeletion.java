package io.mortise.search;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.search.match.ShardScope;
import java.util.List;

/** Deletes the keys of an index, for {@code FT.DROPINDEX DD}. No other command runs meanwhile. */
record KeyDeletion(QueryContext context) implements IndexQuery {

    /** The nested command is checked against the user's rules. */
    private static void delete(Call call, Bytes key) {
        Bytes reply = call.capture(List.of(Bytes.of("DEL"), key), Protocol.RESP2);
        if (reply.at(0) == '-') {
            throw new CommandException(reply.slice(1, reply.length() - 2));
        }
    }

    @Override
    public List<?> part() {
        Call call = context.call();
        ShardScope scope = context.scope();
        List<Bytes> keys = context.index().contents().keys();
        if (scope != null) {
            scope.narrow();
            keys = keys.stream()
                    .filter(key -> scope.slots().get(call.server().slotOf(key)))
                    .toList();
            if (!keys.stream().allMatch(scope::permits)) {
                throw new CommandException("NOPERM No permissions to access a key");
            }
        }
        keys.forEach(key -> delete(call, key));
        return List.of();
    }

    @Override
    public void combine(List<List<?>> parts, Reply reply) {
        reply.ok();
    }
}
