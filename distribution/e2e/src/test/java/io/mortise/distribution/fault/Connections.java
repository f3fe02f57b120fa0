package io.mortise.distribution.fault;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One client's connections, each made when it is needed and dropped when it fails. */
public final class Connections implements AutoCloseable {

    private final Function<ProxiedNode, RespClient> opener;
    private final Map<ProxiedNode, RespClient> open = new HashMap<>();

    public Connections(Function<ProxiedNode, RespClient> opener) {
        this.opener = opener;
    }

    public Reply call(ProxiedNode node, Object... words) {
        return pipeline(node, List.of(Request.of(words))).get(0);
    }

    public List<Reply> pipeline(ProxiedNode node, List<Request> requests) {
        RespClient client = open.computeIfAbsent(node, opener);
        try {
            return client.pipeline(requests);
        } catch (UncheckedIOException e) {
            open.remove(node).close();
            throw e;
        }
    }

    @Override
    public void close() {
        open.values().forEach(RespClient::close);
    }
}
