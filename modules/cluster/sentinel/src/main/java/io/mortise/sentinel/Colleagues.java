package io.mortise.sentinel;

import io.mortise.coordination.Address;
import io.mortise.coordination.Peer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The other sentinels. A hello only gives an address to call; one becomes a colleague by speaking on the bus. */
final class Colleagues {

    private static final Logger LOG = LoggerFactory.getLogger(Colleagues.class);

    private static final long OPINION_PERIOD_MILLIS = 500;
    private static final long LEAD_MILLIS = 3 * Hello.PERIOD_MILLIS;

    /** Bounds the calls that hellos, which any client of a server can publish, bring about. */
    private static final int MOST_LEADS = 64;

    private static final long SUSPICION_MILLIS = 15_000;

    private static final class Lead {
        final long first = Clock.now();
        long last = first;
        boolean reported;
        Hello hello;

        Lead(Hello hello) {
            this.hello = hello;
        }
    }

    private final Sentinel sentinel;
    private final Map<String, Colleague> byId = new TreeMap<>();

    /** The sentinels that say hello, but are silent on the bus. */
    private final Map<Address, Lead> leads = new HashMap<>();

    private @Nullable Opinion told;
    private long lastTold = Clock.NEVER;

    Colleagues(Sentinel sentinel) {
        this.sentinel = sentinel;
    }

    List<Colleague> all() {
        return List.copyOf(byId.values());
    }

    /** Those that watch the same name, by id. */
    List<Colleague> of(Watch watch) {
        return byId.values().stream()
                .filter(it -> it.names.contains(watch.name))
                .toList();
    }

    /** How many of those that are present have a lower id than this sentinel. */
    long rank(Watch watch) {
        return of(watch).stream()
                .filter(it -> it.isPresent() && it.id.compareTo(sentinel.id) < 0)
                .count();
    }

    void remember(String id, Address address, Watch watch) {
        if (!id.equals(sentinel.id)) {
            byId.computeIfAbsent(id, key -> new Colleague(id, address)).names.add(watch.name);
        }
    }

    /** The hellos of sentinels that watch the same servers, and have not been heard on the bus. */
    List<Hello> unheard() {
        return leads.values().stream().map(lead -> lead.hello).toList();
    }

    boolean knows(String id) {
        return byId.containsKey(id);
    }

    void follow(Hello hello) {
        Colleague known = byId.get(hello.id());
        if ((known != null && known.isPresent())
                || (leads.size() >= MOST_LEADS && !leads.containsKey(hello.address()))) {
            return;
        }
        Lead lead = leads.computeIfAbsent(hello.address(), address -> new Lead(hello));
        lead.hello = hello;
        lead.last = Clock.now();
        if (!lead.reported && Clock.since(lead.first) > SUSPICION_MILLIS) {
            lead.reported = true;
            LOG.warn(
                    "The sentinel at {} is silent on the bus. Check that it can reach port {} here, and has the same password",
                    hello.address(),
                    sentinel.announcedBus().port());
        }
    }

    void receive(Peer sender, Opinion opinion) {
        if (sender.id().equals(sentinel.id)) {
            return;
        }
        Address address = new Address(sender.address().host(), sender.address().port() - Options.BUS_OFFSET);
        Colleague colleague = byId.computeIfAbsent(sender.id(), id -> new Colleague(id, address));
        move(colleague, address);
        colleague.group = sender.group();
        colleague.views = opinion.views();
        colleague.lastHeard = Clock.now();
        leads.values().removeIf(lead -> lead.hello.id().equals(colleague.id));
        sentinel.noteEpoch(opinion.currentEpoch());
        Set<String> shared = new HashSet<>();
        for (Opinion.View view : opinion.views()) {
            Watch watch = sentinel.watches.get(view.name());
            if (watch != null) {
                shared.add(watch.name);
                compare(colleague, view, watch);
            }
        }
        if (colleague.names.retainAll(shared)) {
            sentinel.changed();
        }
    }

    private void compare(Colleague colleague, Opinion.View view, Watch watch) {
        if (colleague.names.add(watch.name)) {
            sentinel.events.notice("+sentinel", colleague.describe(watch));
            sentinel.changed();
        }
        // A config epoch only ever comes from an agreed decision, so a higher one can be taken on trust.
        if (view.configEpoch() > watch.configEpoch && !view.primary().equals(watch.primary.address)) {
            sentinel.events.warn("+config-update-from", colleague.describe(watch), watch);
        }
        watch.adopt(view.primary(), view.configEpoch());
    }

    /** A sentinel with a new id at the address of a silent one has replaced it. */
    private void move(Colleague colleague, Address address) {
        if (!colleague.address.equals(address)) {
            colleague.address = address;
            sentinel.changed();
        }
        for (Colleague other : all()) {
            if (!other.id.equals(colleague.id) && other.address.equals(address) && !other.isPresent()) {
                forget(other);
            }
        }
    }

    /** Forgets who watches the name. Those that are still there say so again at once. */
    void reset(Watch watch) {
        for (Colleague colleague : of(watch)) {
            colleague.names.remove(watch.name);
            if (colleague.names.isEmpty() && !colleague.isPresent()) {
                forget(colleague);
            }
        }
    }

    private void forget(Colleague colleague) {
        byId.remove(colleague.id);
        sentinel.assembly.dismiss(colleague.id);
        sentinel.changed();
    }

    /** One turn of the sentinel's loop. */
    void advance() {
        leads.values().removeIf(lead -> Clock.since(lead.last) > LEAD_MILLIS);
        sentinel.watches.values().forEach(watch -> of(watch).forEach(colleague -> review(colleague, watch)));
        Opinion opinion = Opinion.of(sentinel);
        if (!opinion.equals(told) || Clock.since(lastTold) >= OPINION_PERIOD_MILLIS) {
            told = opinion;
            lastTold = Clock.now();
            Set<Address> audience = new HashSet<>(leads.keySet());
            byId.values().forEach(colleague -> audience.add(colleague.address));
            byte[] message = opinion.write();
            audience.forEach(address -> sentinel.assembly.tell(Colleague.busOf(address), message));
        }
    }

    private void review(Colleague colleague, Watch watch) {
        long silence = colleague.downFor.contains(watch.name)
                ? colleague.silence()
                : Math.min(colleague.silence(), Clock.since(sentinel.awakeSince));
        boolean down = silence > Math.max(watch.policy.downAfter(), Colleague.SILENCE_MILLIS);
        if (down ? colleague.downFor.add(watch.name) : colleague.downFor.remove(watch.name)) {
            sentinel.events.warn(down ? "+sdown" : "-sdown", colleague.describe(watch), watch);
        }
    }
}
