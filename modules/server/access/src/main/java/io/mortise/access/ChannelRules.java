package io.mortise.access;

import io.mortise.access.RuleException.Fault;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Glob;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.spi.session.Channel;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;

/** The channels that a selector allows. */
final class ChannelRules {

    private final Set<Bytes> patterns = new LinkedHashSet<>();
    private boolean all;

    void copyFrom(ChannelRules other) {
        reset(other.all);
        patterns.addAll(other.patterns);
    }

    void reset(boolean allowsAll) {
        all = allowsAll;
        patterns.clear();
    }

    /** Adds {@code &pattern}. */
    void add(String rule) {
        if (all) {
            throw new RuleException(Fault.AFTER_ALL_CHANNELS);
        }
        if (Latin1.hasSpace(rule)) {
            throw new RuleException(Fault.SYNTAX);
        }
        patterns.add(Latin1.bytes(rule.substring(1)));
    }

    boolean allowsAll() {
        return all;
    }

    /** A {@code PSUBSCRIBE} pattern is allowed only if a rule has exactly that pattern. */
    boolean allows(Channel channel) {
        return all
                || (channel.isPattern()
                        ? patterns.contains(channel.name())
                        : patterns.stream().anyMatch(pattern -> Glob.matches(pattern, channel.name())));
    }

    /** The position of the request's first channel that is not allowed, or 0. Anybody may unsubscribe. */
    int firstForbidden(Command command, Arguments request) {
        int end = switch (command.name()) {
            case "publish", "spublish" -> 2;
            case "subscribe", "ssubscribe", "psubscribe" -> request.count();
            default -> 0;
        };
        for (int position = 1; position < end; position++) {
            if (!allows(new Channel(request.bytes(position), command.name().equals("psubscribe")))) {
                return position;
            }
        }
        return 0;
    }

    String describe() {
        return all
                ? "&*"
                : patterns.stream().map(pattern -> "&" + Latin1.of(pattern)).collect(Collectors.joining(" "));
    }
}
