package io.mortise.access;

import io.mortise.access.Denial.Reason;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.spi.command.KeyUse;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One set of permissions. It allows a request if it allows its command, all its keys and all its channels. */
final class Selector {

    final CommandRules commands = new CommandRules();
    final KeyRules keys = new KeyRules();
    final ChannelRules channels = new ChannelRules();

    /** Creates a selector that allows no command and no key, and either all channels or none. */
    Selector(boolean allChannels) {
        channels.reset(allChannels);
    }

    Selector copy() {
        Selector copy = new Selector(false);
        copy.commands.copyFrom(commands);
        copy.keys.copyFrom(keys);
        copy.channels.copyFrom(channels);
        return copy;
    }

    boolean allowsAll() {
        return commands.allowsAll() && keys.allowsAll() && channels.allowsAll();
    }

    @Nullable
    Denial denial(Command command, Arguments request) {
        if (!command.has(Flag.NO_AUTH) && !commands.allows(command, request)) {
            return new Denial(Reason.COMMAND, 0);
        }
        if (!keys.allowsAll()) {
            for (KeyUse use : KeyUse.in(command, request)) {
                if (!keys.allows(request.bytes(use.position()), command, use.flags())) {
                    return new Denial(Reason.KEY, use.position());
                }
            }
        }
        int forbidden = channels.allowsAll() ? 0 : channels.firstForbidden(command, request);
        return forbidden == 0 ? null : new Denial(Reason.CHANNEL, forbidden);
    }

    /** The rules that turn a new selector into this one, whatever {@code acl-pubsub-default} is. */
    String describe() {
        return Stream.of(
                        keys.describe(),
                        channels.allowsAll() ? "" : "resetchannels",
                        channels.describe(),
                        commands.describe())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" "));
    }
}
