package io.mortise.sentinel;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A server's parsed reply to {@code INSYNC STATUS}.
 *
 * @param askedUnder the revision of the set that this sentinel knew when it asked, so the reply is newer than that set
 */
record InSyncStatus(long askedUnder, Map<String, String> fields) {

    /** What a server says about itself. */
    enum Flag {
        /** The last set that it knows has a primary. */
        ON,
        /** It has left its in-sync set, by an operator's order or because it was not watched any more. */
        RELEASED,
        /** It has {@code sentinel-write-ack async}. */
        ASYNC,
        /** Other sentinels keep its set, or these under another name. */
        TAKEN,
        STOPPING,
        /** It is a primary that has paused its clients for a failover. */
        PAUSED,
        /** Its in-sync replicas have all its writes. */
        CAUGHT_UP
    }

    static InSyncStatus parse(long askedUnder, String text) {
        return new InSyncStatus(askedUnder, ServerInfo.pairs(text.lines(), ':'));
    }

    String identity() {
        return field("identity");
    }

    /** Whether the server is another process on the data folder of the one with that identity. */
    boolean isRestartOf(String other) {
        return !other.equals(identity()) && other.startsWith(identity().replaceFirst("-.*", "-"));
    }

    /** The revision of the set that the server knows, or -1. */
    long revision() {
        return number("revision");
    }

    boolean isPrimary() {
        return field("role").equals("primary");
    }

    /** Whether it is a former primary that waits to be told its role. */
    boolean isDetached() {
        return field("role").equals("detached");
    }

    long connectedReplicas() {
        return number("replicas");
    }

    boolean has(Flag flag) {
        return list("flags").contains(flag.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }

    /** The replicas that the server proposes in place of those of the set, or null. */
    @Nullable
    List<String> proposalFor(InSyncSet set) {
        return identity().equals(set.primary()) && number("proposal_revision") == set.revision()
                ? list("proposal")
                : null;
    }

    private String field(String name) {
        return fields.getOrDefault(name, "");
    }

    private long number(String name) {
        return Numbers.parseOr(Bytes.of(field(name)), -1);
    }

    private List<String> list(String name) {
        return field(name).isEmpty() ? List.of() : List.of(field(name).split(","));
    }
}
