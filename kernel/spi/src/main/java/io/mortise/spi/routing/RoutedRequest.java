package io.mortise.spi.routing;

import io.mortise.api.command.Command;
import io.mortise.spi.session.SystemSession;
import java.util.List;

/**
 * A command or transaction that the {@link Router} must decide on. Its keys or shard channels are in several slots, or
 * in a slot for which {@link Router#serves} is false.
 */
public interface RoutedRequest {

    /** The {@link #slot()} of a request whose keys lie in different slots. */
    int SEVERAL_SLOTS = -2;

    /** The hash slot, or {@link #SEVERAL_SLOTS}. */
    int slot();

    /** The client that sent the request. */
    SystemSession session();

    /** The request's command, or the commands of its transaction. */
    List<Command> commands();

    /** Whether the request runs within another command, such as a script. */
    boolean isNested();

    /** How many different keys the request has; 0 if it is about shard channels. */
    int keyCount();

    /** How many of those keys do not exist here. The keys that a script has declared count as present while it runs. */
    int missingKeyCount();
}
