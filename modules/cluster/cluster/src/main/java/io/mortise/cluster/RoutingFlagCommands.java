package io.mortise.cluster;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.spi.session.Attribute;
import io.mortise.spi.session.SystemSession;
import java.util.List;
import java.util.function.Consumer;

/** The commands by which a client tells a cluster node how to route its requests. */
final class RoutingFlagCommands {

    private final ClusterCommandSupport support;

    RoutingFlagCommands(ClusterCommandSupport support) {
        this.support = support;
    }

    List<Command> commands() {
        return List.of(
                declare("ASKING")
                        .summary("Lets the next command or transaction use a slot that the node is importing.")
                        .handler(acknowledged(call -> AskingFlag.set(SystemSession.of(call)))),
                declare("READONLY")
                        .summary("Lets the connection read from a replica in a cluster.")
                        .flags(Flag.LOADING, Flag.STALE)
                        .handler(alsoForRedirectedClients(ReadOnlyFlag::set)),
                declare("READWRITE")
                        .summary("Has a replica in a cluster redirect the connection's reads again.")
                        .flags(Flag.LOADING, Flag.STALE)
                        .handler(alsoForRedirectedClients(ReadOnlyFlag::clear)));
    }

    /** After {@code CLIENT CAPA REDIRECT} a standalone replica redirects reads too, so the flag has a use there. */
    private Handler alsoForRedirectedClients(Consumer<SystemSession> action) {
        Handler inCluster = acknowledged(call -> action.accept(SystemSession.of(call)));
        return call -> {
            if (Attribute.CAPABILITIES.of(SystemSession.of(call)).isEmpty()) {
                inCluster.handle(call);
            } else {
                action.accept(SystemSession.of(call));
                call.reply().ok();
            }
        };
    }

    private Handler acknowledged(Consumer<Call> action) {
        return support.immediate((call, node) -> {
            action.accept(call);
            call.reply().ok();
        });
    }

    private static Command.Builder declare(String name) {
        return ClusterCommandSupport.FAMILY
                .command(name, "")
                .arity(1)
                .flags(Flag.FAST)
                .categories("connection");
    }
}
