package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.util.HashSet;
import org.jspecify.annotations.Nullable;
import io.mortise.coordination.Peer;
import java.util.Set;
/** Exchanges status messages with the other sentinels, and acts on what they report. */
final class PeerGossip {
    private static final long OPINION_PERIOD_MILLIS = 500;

    private @Nullable Opinion told;
    private long lastTold = Clock.NEVER;

    private final LocalSentinel self;
    private final Watches watches;
    private final Colleagues colleagues;
    private final SentinelGroup group;
    private final Events events;
    private final LoopSignals loop;

    PeerGossip(LocalSentinel self, Watches watches, Colleagues colleagues, SentinelGroup group, Events events, LoopSignals loop) {
        this.self = self;
        this.watches = watches;
        this.colleagues = colleagues;
        this.group = group;
        this.events = events;
        this.loop = loop;
    }

    void receive(Peer sender, Opinion opinion) {
        if (sender.id().equals(self.id)) {
            return;
        }
        Address address = new Address(sender.address().host(), sender.address().port() - Options.BUS_OFFSET);
        Colleague colleague = colleagues.getOrAdd(sender.id(), address);
        move(colleague, address);
        colleague.group = sender.group();
        colleague.views = opinion.views();
        colleague.lastHeard = Clock.now();
        colleagues.dropHellosOf(colleague.id);
        self.noteEpoch(opinion.currentEpoch());
        Set<String> shared = new HashSet<>();
        for (Opinion.View view : opinion.views()) {
            Watch watch = watches.get(view.name());
            if (watch != null) {
                shared.add(watch.name);
                compare(colleague, view, watch);
            }
        }
        if (colleague.names.retainAll(shared)) {
            loop.changed();
        }
    }

    private void compare(Colleague colleague, Opinion.View view, Watch watch) {
        if (colleague.names.add(watch.name)) {
            events.notice("+sentinel", colleague.describe(watch));
            loop.changed();
        }
        // A config epoch only ever comes from an agreed decision, so a higher one can be taken on trust.
        if (view.configEpoch() > watch.configEpoch && !view.primary().equals(watch.primary.address)) {
            events.warn("+config-update-from", colleague.describe(watch), watch.policy);
        }
        watch.adopt(view.primary(), view.configEpoch());
    }

    /** A sentinel with a new id at the address of a silent one has replaced it. */
    private void move(Colleague colleague, Address address) {
        if (!colleague.address.equals(address)) {
            colleague.address = address;
            loop.changed();
        }
        for (Colleague other : colleagues.all()) {
            if (!other.id.equals(colleague.id) && other.address.equals(address) && !other.isPresent()) {
                forget(other);
            }
        }
    }

    /** Forgets who watches the name. Those that are still there say so again at once. */
    void reset(Watch watch) {
        for (Colleague colleague : colleagues.of(watch)) {
            colleague.names.remove(watch.name);
            if (colleague.names.isEmpty() && !colleague.isPresent()) {
                forget(colleague);
            }
        }
    }

    private void forget(Colleague colleague) {
        colleagues.remove(colleague.id);
        group.dismiss(colleague.id);
        loop.changed();
    }

    /** One turn of the sentinel's loop. */
    void advance() {
        colleagues.expireHellos();
        watches.values().forEach(watch -> colleagues.of(watch).forEach(colleague -> review(colleague, watch)));
        Opinion opinion = Opinion.of(self.currentEpoch, watches);
        if (!opinion.equals(told) || Clock.since(lastTold) >= OPINION_PERIOD_MILLIS) {
            told = opinion;
            lastTold = Clock.now();
            Set<Address> audience = colleagues.addresses();
            byte[] message = opinion.write();
            audience.forEach(address -> group.tell(Options.busOf(address), message));
        }
    }

    private void review(Colleague colleague, Watch watch) {
        long silence = colleague.downFor.contains(watch.name)
                ? colleague.silence()
                : Math.min(colleague.silence(), Clock.since(loop.awakeSince()));
        boolean down = silence > Math.max(watch.policy.downAfter(), Colleague.SILENCE_MILLIS);
        if (down ? colleague.downFor.add(watch.name) : colleague.downFor.remove(watch.name)) {
            events.warn(down ? "+sdown" : "-sdown", colleague.describe(watch), watch.policy);
        }
    }
}
