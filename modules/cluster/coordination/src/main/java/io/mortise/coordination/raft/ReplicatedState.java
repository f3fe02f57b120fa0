package io.mortise.coordination.raft;

import io.mortise.coordination.Address;
import io.mortise.coordination.Decoder;
import io.mortise.coordination.Encoder;
import io.mortise.coordination.Machine;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One member's copy of the group's committed state: the caller's machine, the roster of members, and the answers to the
 * latest proposals. The answers ensure that a proposal that was sent twice is applied once.
 *
 * <p>Entries come from Raft's log or from the leader's {@link FollowerFeed}, with the same indexes. An entry that is
 * not newer than the state is skipped. So a member can switch between the two sources, and its state never goes back
 * while it runs.
 */
final class ReplicatedState {

    /** The index of a group's first state. */
    static final long FOUNDING = -1;

    private static final Logger LOG = LoggerFactory.getLogger(ReplicatedState.class);
    private static final long FORMAT = 1;
    private static final int REMEMBERED = 512;

    enum Action {
        COMMAND,
        BARRIER,
        /** Adds a member. */
        JOIN,
        /** Changes the address of one that is still a member. */
        MOVE,
        LEAVE
    }

    /** @param previous the index of the entry before it, since Raft's own entries leave gaps */
    record Entry(long previous, long index, byte[] proposal) {}

    private final Machine machine;
    private final Runnable onChange;
    private final Map<String, byte[]> answers = new LinkedHashMap<>();
    private final Deque<Entry> latest = new ArrayDeque<>();
    private volatile Map<String, Address> roster = Map.of();
    private volatile long index = Long.MIN_VALUE;
    private boolean closed;

    /** Why an entry or a snapshot could not be read. No later entry is applied then. */
    private volatile @Nullable RuntimeException unreadable;

    /** @param onChange must not wait */
    ReplicatedState(Machine machine, Runnable onChange) {
        this.machine = machine;
        this.onChange = onChange;
    }

    static byte[] proposal(String proposalId, Action action, byte[] body) {
        return new Encoder().text(proposalId).text(action.name()).bytes(body).toArray();
    }

    /** The body of a change to the roster. */
    static byte[] member(String id, Address address) {
        return new Encoder().text(id).address(address).toArray();
    }

    long index() {
        return index;
    }

    Map<String, Address> roster() {
        return roster;
    }

    synchronized byte @Nullable [] answerTo(String proposalId) {
        return answers.get(proposalId);
    }

    synchronized void found(String id, Address address) {
        roster = Map.of(id, address);
        index = FOUNDING;
    }

    synchronized void apply(long entryIndex, byte[] proposal) {
        if (closed || entryIndex <= index) {
            return;
        }
        if (unreadable != null) {
            throw unreadable;
        }
        reading(() -> {
            Decoder fields = new Decoder(proposal);
            String proposalId = fields.text();
            if (!answers.containsKey(proposalId)) {
                answers.put(proposalId, act(Action.valueOf(fields.text()), fields.bytes()));
            }
        });
        latest.add(new Entry(index, entryIndex, proposal));
        index = entryIndex;
        if (answers.size() > REMEMBERED) {
            answers.remove(answers.keySet().iterator().next());
        }
        if (latest.size() > REMEMBERED) {
            latest.remove();
        }
        onChange.run();
    }

    /** Whether the state has stopped at something that a newer version of Mortise has written. */
    boolean isStuck() {
        return unreadable != null;
    }

    private void reading(Runnable change) {
        try {
            change.run();
        } catch (RuntimeException e) {
            if (unreadable == null) {
                LOG.error(
                        "The group has agreed on something that this version of Mortise cannot read: {}. This member waits after entry {} until it is upgraded",
                        e.getMessage(),
                        index);
            }
            unreadable = e;
            throw e;
        }
    }

    private byte[] act(Action action, byte[] body) {
        if (action == Action.COMMAND) {
            return machine.apply(body);
        }
        if (action != Action.BARRIER) {
            Decoder fields = new Decoder(body);
            String id = fields.text();
            Map<String, Address> changed = new TreeMap<>(roster);
            if (action == Action.LEAVE) {
                changed.remove(id);
            } else if (action == Action.JOIN || changed.containsKey(id)) {
                changed.put(id, fields.address());
            }
            roster = Map.copyOf(changed);
        }
        return new byte[0];
    }

    /** The entries after an index, or null if they are no longer in memory. */
    synchronized @Nullable List<Entry> after(long known) {
        List<Entry> rest =
                latest.stream().dropWhile(entry -> entry.previous() != known).toList();
        return rest.isEmpty() && known < index ? null : rest;
    }

    synchronized byte[] snapshot() {
        Encoder out = new Encoder().number(FORMAT).number(index);
        out.each(roster.entrySet(), member -> out.text(member.getKey()).address(member.getValue()));
        out.each(answers.entrySet(), answer -> out.text(answer.getKey()).bytes(answer.getValue()));
        return out.bytes(machine.snapshot()).toArray();
    }

    synchronized void restore(byte[] snapshot) {
        reading(() -> replaceBy(snapshot));
    }

    private void replaceBy(byte[] snapshot) {
        Decoder in = new Decoder(snapshot);
        long format = in.number();
        if (format != FORMAT) {
            throw new IllegalArgumentException("it has format " + format + ", and this Mortise reads " + FORMAT);
        }
        long restoredIndex = in.number();
        if (closed || restoredIndex <= index) {
            return;
        }
        Map<String, Address> members = new TreeMap<>();
        in.each(() -> Map.entry(in.text(), in.address())).forEach(it -> members.put(it.getKey(), it.getValue()));
        List<Map.Entry<String, byte[]>> answered = in.each(() -> Map.entry(in.text(), in.bytes()));
        // First, since it throws if it cannot read the state.
        machine.restore(in.bytes());
        answers.clear();
        answered.forEach(it -> answers.put(it.getKey(), it.getValue()));
        roster = Map.copyOf(members);
        latest.clear();
        unreadable = null;
        index = restoredIndex;
        onChange.run();
    }

    synchronized boolean isClosed() {
        return closed;
    }

    /** After this, nothing more is applied to the machine. */
    synchronized void close() {
        closed = true;
    }
}
