package io.mortise.core.execution;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.net.Shards;
import io.mortise.spi.routing.RoutedRequest;
import io.mortise.spi.routing.Router;
import io.mortise.spi.session.SystemSession;

/** Stands in on a cluster node while no bundle has installed a router, so that no key is served unchecked. */
enum AbsentRouter implements Router {
    INSTANCE;

    private static final String ERROR = "CLUSTERDOWN The bundle mortise-cluster is not running";

    @Override
    public boolean serves(int slot) {
        return false;
    }

    @Override
    public String redirection(RoutedRequest request) {
        return ERROR;
    }

    @Override
    public boolean hasChannels(int slot) {
        return false;
    }

    @Override
    public void published(SystemSession session, boolean sharded, Bytes channel, Bytes message) {}

    @Override
    public Transfer transfer(int slot) {
        throw new CommandException(ERROR);
    }

    @Override
    public Shards shards() {
        throw new CommandException(ERROR);
    }
}
