package io.mortise.sentinel;

import io.mortise.coordination.Address;
import io.mortise.coordination.Peer;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Exchanges status messages with the other sentinels, and acts on what they report. */
final class PeerGossip {
    private static final long STATUS_PERIOD_MILLIS = 500;

    private @Nullable StatusMessage lastSent;
    private long lastSentAt = Clock.NEVER;

    private final LocalSentinel self;
    private final MonitoredPrimaries primaries;
    private final PeerSentinels peers;
    private final SentinelGroup group;
    private final SentinelEvents events;
    private final LoopSignals loop;

    PeerGossip(
            LocalSentinel self,
            MonitoredPrimaries primaries,
            PeerSentinels peers,
            SentinelGroup group,
            SentinelEvents events,
            LoopSignals loop) {
        this.self = self;
        this.primaries = primaries;
        this.peers = peers;
        this.group = group;
        this.events = events;
        this.loop = loop;
    }

    void receive(Peer sender, StatusMessage status) {
        if (sender.id().equals(self.id)) {
            return;
        }
        Address address = new Address(sender.address().host(), sender.address().port() - SentinelOptions.BUS_OFFSET);
        PeerSentinel peer = peers.getOrAdd(sender.id(), address);
        move(peer, address);
        peer.group = sender.group();
        peer.views = status.views();
        peer.keepsInSyncSets = status.keepsInSyncSets();
        peer.lastHeard = Clock.now();
        peers.dropHellosOf(peer.id);
        self.advanceEpoch(status.currentEpoch());
        Set<String> shared = new HashSet<>();
        for (StatusMessage.PrimaryStatus view : status.views()) {
            MonitoredPrimary monitored = primaries.get(view.name());
            if (monitored != null) {
                shared.add(monitored.name);
                compare(peer, view, monitored);
            }
        }
        if (peer.names.retainAll(shared)) {
            loop.changed();
        }
    }

    private void compare(PeerSentinel peer, StatusMessage.PrimaryStatus view, MonitoredPrimary monitored) {
        if (peer.names.add(monitored.name)) {
            events.notice("+sentinel", peer.describe(monitored));
            loop.changed();
        }
        // A config epoch only ever comes from a committed decision, so a higher one can be trusted.
        if (view.configEpoch() > monitored.configEpoch && !view.primary().equals(monitored.primary.address)) {
            events.warn("+config-update-from", peer.describe(monitored), monitored.policy);
        }
        monitored.adopt(view.primary(), view.configEpoch());
    }

    /** A sentinel with a new id at the address of a silent one has replaced it. */
    private void move(PeerSentinel peer, Address address) {
        if (!peer.address.equals(address)) {
            peer.address = address;
            loop.changed();
        }
        for (PeerSentinel other : peers.all()) {
            if (!other.id.equals(peer.id) && other.address.equals(address) && !other.isPresent()) {
                forget(other);
            }
        }
    }

    /** Forgets which peers monitor the primary. Those that are still running report it again at once. */
    void reset(MonitoredPrimary monitored) {
        for (PeerSentinel peer : peers.of(monitored)) {
            peer.names.remove(monitored.name);
            if (peer.names.isEmpty() && !peer.isPresent()) {
                forget(peer);
            }
        }
    }

    private void forget(PeerSentinel peer) {
        peers.remove(peer.id);
        group.scheduleRemoval(peer.id);
        loop.changed();
    }

    /** One turn of the sentinel's loop. */
    void advance() {
        peers.expireHellos();
        primaries.values().forEach(monitored -> peers.of(monitored).forEach(peer -> review(peer, monitored)));
        StatusMessage status = StatusMessage.of(self.currentEpoch, primaries);
        if (!status.equals(lastSent) || Clock.since(lastSentAt) >= STATUS_PERIOD_MILLIS) {
            lastSent = status;
            lastSentAt = Clock.now();
            Set<Address> receivers = peers.addresses();
            byte[] message = status.write();
            receivers.forEach(address -> group.tell(SentinelOptions.busOf(address), message));
        }
    }

    private void review(PeerSentinel peer, MonitoredPrimary monitored) {
        long silence = peer.downFor.contains(monitored.name)
                ? peer.silence()
                : Math.min(peer.silence(), Clock.since(loop.awakeSince()));
        boolean down = silence > Math.max(monitored.policy.downAfter(), PeerSentinel.SILENCE_MILLIS);
        if (down ? peer.downFor.add(monitored.name) : peer.downFor.remove(monitored.name)) {
            events.warn(down ? "+sdown" : "-sdown", peer.describe(monitored), monitored.policy);
        }
    }
}
