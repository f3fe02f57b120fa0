package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.engine.Entry;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.session.Session;
import io.mortise.core.keyspace.Statistics.Counter;
import io.mortise.core.lock.PartitionLocks;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One command's dealings with the data. A key that the command may change is opened once, so that all its handles share
 * one entry, and its changes are made known together when the command is {@linkplain #settle settled}.
 */
public final class Access {

    /** Up to this many open keys are searched in turn; more are indexed. */
    private static final int FEW_KEYS = 8;

    final Step step;
    final Session session;
    private final Command command;
    private boolean mayWrite;
    private boolean writesAllowed;
    private @Nullable OpenKey first;
    private @Nullable OpenKey last;
    private int openCount;
    private @Nullable Map<Place, OpenKey> index;
    private boolean changed;
    private boolean summarizing;
    private @Nullable Arguments restated;

    public Access(Step step, Session session, Command command, boolean mayWrite) {
        this.step = step;
        this.session = session;
        this.command = command;
        this.mayWrite = mayWrite;
    }

    public Keyspace keyspace(int database) {
        return new OpenKeyspace(this, step.databases.get(database));
    }

    /** Deletes emptied keys, makes the changes known, and journals a verbatim request if it changed anything. */
    public void settle(Arguments request) {
        for (OpenKey key = first; key != null; key = key.next) {
            key.settle(command.event());
        }
        if (changed && command.has(Flag.VERBATIM) && step.effects.areWanted()) {
            step.effects.request(session.database(), restated != null ? restated : underDeclaredName(request));
        }
        changed = false;
    }

    /** A journal has to load on a server with other {@code rename-command} lines. */
    private Arguments underDeclaredName(Arguments request) {
        String name = command.name();
        if (request.is(0, name)) {
            return request;
        }
        String word = name.contains("|") ? name.substring(0, name.indexOf('|')) : name;
        return request.is(0, word)
                ? request
                : Arguments.of(IntStream.range(0, request.count())
                        .mapToObj(position -> position == 0 ? Bytes.of(word) : request.bytes(position))
                        .toList());
    }

    /** Whether a change has been made since the last {@link #settle}. */
    public boolean hasChanged() {
        return changed;
    }

    /** Whether a change has begun since the last {@link #settle}, even if it has not come to its end. */
    public boolean hasBegunChange() {
        boolean begun = changed;
        for (OpenKey key = first; key != null && !begun; key = key.next) {
            begun = key.isUncommitted();
        }
        return begun;
    }

    /** Commits the open keys, before they are counted or walked. */
    void commit() {
        for (OpenKey key = first; key != null; key = key.next) {
            key.commit();
        }
    }

    /** Looks the open keys up again, after another command has run within this one. */
    public void refresh() {
        for (OpenKey key = first; key != null; key = key.next) {
            key.load(find(key.database, key.key));
        }
    }

    /** Whether the command is to take what has expired for absent, without deleting it. */
    boolean hidesExpired() {
        return step.databases.isExpirySuspended() && (!command.has(Flag.WRITE) || step.writeRefusal() != null);
    }

    /** Makes the changes, and journals the request in their place. */
    public void journalAs(Arguments request, Runnable changes) {
        boolean wanted = isRecording();
        boolean outer = summarizing;
        summarizing = true;
        try {
            changes.run();
        } finally {
            summarizing = outer;
        }
        if (wanted) {
            step.effects.request(session.database(), request);
        }
    }

    /** Has a verbatim command journalled as the request. */
    public void restate(Arguments request) {
        if (!command.has(Flag.VERBATIM)) {
            throw misuse("restated its request, but is not declared as verbatim");
        }
        restated = request;
    }

    /** Whether changes are to be journalled as they are made. */
    boolean isRecording() {
        return step.effects.areWanted() && !command.has(Flag.VERBATIM) && !summarizing;
    }

    /** The key's live entry, for reading. */
    @Nullable
    Entry peek(Database database, Key key) {
        OpenKey open = opened(database, key);
        return open != null ? open.visibleEntry() : find(database, key);
    }

    /** Like {@link #peek}, and a read-only command counts a hit or a miss. */
    @Nullable
    Entry read(Database database, Key key) {
        Entry entry = peek(database, key);
        if (command.has(Flag.READ_ONLY)) {
            countRead(database, key, entry);
        }
        return entry;
    }

    /** Opens the key, which counts as a use. */
    OpenKey open(Database database, Key key) {
        OpenKey open = opened(database, key);
        if (open == null) {
            open = new OpenKey(this, database, key, use(read(database, key)));
            if (mayWrite) {
                remember(open);
            }
        }
        return open;
    }

    @Nullable
    Entry use(@Nullable Entry entry) {
        if (entry != null && !step.databases.usage.isCurrent(entry) && session.isTouching()) {
            step.databases.usage.used(entry, step.random());
        }
        return entry;
    }

    public void noteChange() {
        if (!changed || !command.has(Flag.ONE_CHANGE)) {
            step.count(Counter.KEYSPACE_CHANGES);
        }
        changed = true;
    }

    /** Refuses a worker's write command while the server takes no writes. */
    public void requireWritesAllowed() {
        String refusal = command.has(Flag.WRITE) && !writesAllowed ? step.writeRefusal() : null;
        if (refusal != null) {
            throw new CommandException(refusal);
        }
        writesAllowed = true; // A command that has begun to write is not stopped half way.
    }

    public void requireWriter() {
        requireWritesAllowed();
        if (!mayWrite) {
            throw misuse("changed data, but is not declared as a write");
        }
    }

    public void requireGate() {
        if (!step.locks.isAlone()) {
            throw misuse("used a whole database, but its scope is not the server");
        }
    }

    /** The error for a handler that does what its declaration does not allow. */
    public CommandException misuse(String what) {
        return new CommandException("ERR command '" + command.name() + "' " + what);
    }

    private @Nullable Entry find(Database database, Key key) {
        Contents contents = database.contents();
        int partition = key.partition(PartitionLocks.COUNT);
        if (!step.locks.holds(contents.locks, partition)) {
            throw misuse("touched a key that it does not declare");
        }
        Entry entry = contents.store.partition(partition).find(key);
        if (entry == null || !hidesExpired()) {
            return Reaper.reap(step, database, key, entry, Integer.MAX_VALUE);
        }
        if (LiveFields.isGone(entry, step.expiryClock())) {
            mayWrite = false; // A read that fills a cache must not create the key a second time.
            return null;
        }
        return entry;
    }

    private void countRead(Database database, Key key, @Nullable Entry entry) {
        step.count(entry != null ? Counter.KEYSPACE_HITS : Counter.KEYSPACE_MISSES);
        if (entry == null) {
            step.raise(database, key, EventClass.MISS, "keymiss");
        }
    }

    private @Nullable OpenKey opened(Database database, Key key) {
        if (index != null) {
            return index.get(new Place(database, key));
        }
        for (OpenKey open = first; open != null; open = open.next) {
            if (open.key.equals(key) && open.database.equals(database)) {
                return open;
            }
        }
        return null;
    }

    private void remember(OpenKey open) {
        if (last == null) {
            first = open;
        } else {
            last.next = open;
        }
        last = open;
        if (++openCount > FEW_KEYS) {
            indexFrom(index == null ? first : open);
        }
    }

    private void indexFrom(@Nullable OpenKey start) {
        if (index == null) {
            index = new HashMap<>();
        }
        for (OpenKey open = start; open != null; open = open.next) {
            index.put(new Place(open.database, open.key), open);
        }
    }

    private record Place(Database database, Key key) {}
}
