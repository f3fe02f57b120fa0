package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.engine.Entry;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.core.journal.JournalBuffer;
import io.mortise.core.journal.JournalCommand;
import io.mortise.core.memory.MemoryMeter;
import io.mortise.core.store.LockedStore;
import io.mortise.spi.session.SystemSession;
import io.mortise.spi.statistics.Counter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One command's access to the data. It enforces what the command has declared, and keeps the keys that the command has
 * open. A key that the command may change is opened once, so that all its handles share one entry. Its changes are made
 * known together when the command {@linkplain #end ends}.
 */
public final class KeyspaceAccess {

    /** Up to this many open keys are searched in turn; more are indexed. */
    private static final int FEW_KEYS = 8;

    final KeyLookup lookup;
    final AtomicUnit unit;
    final MemoryMeter memory;
    final SystemSession session;

    private final Command command;
    private boolean mayWrite;
    private @Nullable Supplier<@Nullable String> writeRefusal;
    private @Nullable OpenKey first;
    private @Nullable OpenKey last;
    private int openCount;
    private @Nullable Map<Place, OpenKey> index;
    private boolean changed;
    private boolean recordingSuppressed;
    private @Nullable Arguments restated;

    public KeyspaceAccess(
            KeyLookup lookup,
            AtomicUnit unit,
            MemoryMeter memory,
            SystemSession session,
            Command command,
            boolean mayWrite) {
        this.lookup = lookup;
        this.unit = unit;
        this.memory = memory;
        this.session = session;
        this.command = command;
        this.mayWrite = mayWrite;
    }

    public Command command() {
        return command;
    }

    /** Refuses the command's first write if the check gives an error then. Workers need this; clients have guards. */
    public void checkWrites(Supplier<@Nullable String> refusal) {
        writeRefusal = command.has(Flag.WRITE) ? refusal : null;
    }

    /** Asks the {@linkplain #checkWrites check}. A command that has passed it is not stopped half way. */
    public void requireWritesAllowed() {
        if (writeRefusal != null) {
            String refusal = writeRefusal.get();
            if (refusal != null) {
                throw new CommandException(refusal);
            }
            writeRefusal = null;
        }
    }

    /** Deletes emptied keys, makes the changes known, and journals a verbatim request if it has changed anything. */
    public void end(Arguments request) {
        for (OpenKey key = first; key != null; key = key.next) {
            key.end(command.event());
        }
        if (changed && command.has(Flag.VERBATIM) && unit.journal().isRecording()) {
            unit.journal().request(session.database(), restated != null ? restated : underDeclaredName(request));
        }
        changed = false;
    }

    /** Whether a change has been made since the last {@link #end}. */
    public boolean hasChanged() {
        return changed;
    }

    /** Whether a change has begun since the last {@link #end}, even if it was cut short. */
    public boolean hasBegunChange() {
        boolean begun = changed;
        for (OpenKey key = first; key != null && !begun; key = key.next) {
            begun = key.isUncommitted();
        }
        return begun;
    }

    /** Looks the open keys up again, after another command has run within this one. */
    public void refresh() {
        for (OpenKey key = first; key != null; key = key.next) {
            key.load(find(key.database, key.key));
        }
    }

    /** Makes the changes, and journals the request that they return in their place, unless it is empty. */
    public void journalAs(Supplier<List<Bytes>> changes) {
        boolean wanted = isRecording();
        boolean outer = recordingSuppressed;
        recordingSuppressed = true;
        List<Bytes> request;
        try {
            request = changes.get();
        } finally {
            recordingSuppressed = outer;
        }
        if (wanted && !request.isEmpty()) {
            unit.journal().request(session.database(), Arguments.of(request));
        }
    }

    /** Has a verbatim command journalled as that request. */
    public void restate(Arguments request) {
        if (!command.has(Flag.VERBATIM)) {
            throw misuse("restated its request, but is not declared as verbatim");
        }
        restated = request;
    }

    public void noteChange() {
        if (!changed || !command.has(Flag.ONE_CHANGE)) {
            unit.counters().increment(Counter.KEYSPACE_CHANGES);
        }
        changed = true;
    }

    public void requireWriter() {
        requireWritesAllowed();
        if (!mayWrite) {
            throw misuse("changed data, but is not declared as a write");
        }
    }

    public void requireGate() {
        if (!lookup.locks().isExclusive()) {
            throw misuse("used a whole database, but its scope is not the server");
        }
    }

    /** The error for a handler that does what its declaration does not allow. */
    public CommandException misuse(String what) {
        return new CommandException("ERR command '" + command.name() + "' " + what);
    }

    /** Journals a change to a named state, which the caller then makes. */
    public void changeState(String state, String entry, @Nullable Bytes value) {
        requireGate();
        requireWriter();
        noteChange();
        if (isRecording()) {
            JournalBuffer record = unit.journal().record(session.database(), JournalCommand.MODULESTATE_SET);
            record.add(state).add(entry);
            if (value != null) {
                record.add(value);
            }
        }
    }

    /** Throws an {@code OOM} error unless the database's engine has room for that many more bytes. */
    void requireRoom(Database database, long bytes) {
        memory.requireRoomIn(database.index(), database.store(), bytes);
        if (database.store().isOnHeap()) {
            memory.requireRoom(0, 0, bytes);
        }
    }

    /** Has the engine store the open keys, before keys are counted or walked. */
    void commitOpenKeys() {
        for (OpenKey key = first; key != null; key = key.next) {
            key.commit();
        }
    }

    /** Whether the command is to take what has expired for absent, without deleting it. */
    boolean hidesExpired() {
        return lookup.isExpirySuspended()
                && (!command.has(Flag.WRITE) || (writeRefusal != null && writeRefusal.get() != null));
    }

    /** Whether changes are to be journalled one by one, as they are made. */
    boolean isRecording() {
        return unit.journal().isRecording() && !command.has(Flag.VERBATIM) && !recordingSuppressed;
    }

    /** The key's entry, unless it has expired. */
    @Nullable
    Entry peek(Database database, Key key) {
        OpenKey open = first == null ? null : opened(database, key);
        return open != null ? open.visibleEntry() : find(database, key);
    }

    /** Like {@link #peek}, and a read-only command counts a hit or a miss. */
    @Nullable
    Entry read(Database database, Key key) {
        Entry entry = peek(database, key);
        if (command.has(Flag.READ_ONLY)) {
            unit.counters().increment(entry != null ? Counter.KEYSPACE_HITS : Counter.KEYSPACE_MISSES);
            if (entry == null) {
                unit.raiseEvent(database, key, EventClass.MISS, "keymiss");
            }
        }
        return entry;
    }

    /** Like {@link #read}, and counts as a use of the key for eviction. */
    @Nullable
    Entry use(Database database, Key key) {
        Entry entry = read(database, key);
        if (entry != null && !lookup.usage().isCurrent(entry) && session.isTouching()) {
            lookup.usage().used(entry, unit.random());
        }
        return entry;
    }

    /** Opens the key, which counts as a use. */
    OpenKey open(Database database, Key key) {
        OpenKey open = opened(database, key);
        if (open == null) {
            Entry entry = use(database, key);
            open = new OpenKey(this, database, key, entry);
            if (mayWrite) {
                remember(open);
            }
        }
        return open;
    }

    private @Nullable Entry find(Database database, Key key) {
        LockedStore store = database.store();
        if (!lookup.isLocked(store, key)) {
            throw misuse("touched a key that it does not declare");
        }
        Entry entry = lookup.findStored(store, key);
        return entry != null && unit.hasPassed(entry.deadline()) ? withoutExpired(database, key, entry) : entry;
    }

    /** What the command may see of an entry that has expired, or that has an expired field. */
    private @Nullable Entry withoutExpired(Database database, Key key, Entry entry) {
        if (!hidesExpired()) {
            return lookup.removeExpired(database, key, entry);
        }
        if (LiveFields.isGone(entry, unit.expiryTime())) {
            mayWrite = false; // A read that fills a cache must not create the key a second time.
            return null;
        }
        return entry;
    }

    /** A journal has to load on a server with other {@code rename-command} lines. */
    private Arguments underDeclaredName(Arguments request) {
        String name = command.name();
        if (request.is(0, name)) {
            return request;
        }
        String container = name.contains("|") ? name.substring(0, name.indexOf('|')) : name;
        return request.is(0, container)
                ? request
                : Arguments.of(IntStream.range(0, request.count())
                        .mapToObj(position -> position == 0 ? Bytes.of(container) : request.bytes(position))
                        .toList());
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
