package io.mortise.cluster;

import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.spi.routing.RoutedRequest;
import io.mortise.spi.session.SystemSession;
import java.util.List;

/** Remembers that a client has sent {@code ASKING}. The flag applies to the client's next command or transaction. */
final class AskingFlag {

    /** Holds the number of the request that follows {@code ASKING}. */
    private static final String ATTRIBUTE = "asking";

    private AskingFlag() {}

    static void set(SystemSession session) {
        session.attributes().put(ATTRIBUTE, Long.toString(session.requestNumber() + 1));
    }

    /** Whether {@code ASKING} came before the request, or its command implies it. */
    static boolean appliesTo(RoutedRequest request) {
        SystemSession session = request.session();
        List<Command> commands = request.commands();
        return Long.toString(session.requestNumber())
                        .equals(session.attributes().get(ATTRIBUTE))
                || (commands.size() == 1 && commands.get(0).has(Flag.ASKING));
    }
}
