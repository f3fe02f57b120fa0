package io.mortise.core.keyspace;

import io.mortise.api.command.Command;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.core.lock.ThreadLocks;
import io.mortise.core.memory.JavaHeap;
import io.mortise.core.memory.MemoryMeter;
import io.mortise.spi.session.SystemSession;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One thread's way to the data. It gives each command its {@link KeyspaceAccess}. */
public final class ThreadKeyspace {

    private final Databases databases;
    private final KeyLookup lookup;
    private final AtomicUnit unit;
    private final MemoryMeter meter;
    private final @Nullable Supplier<@Nullable String> writeRefusal;
    private long checkedBytes;

    /** The refusal, if there is one, is asked before each command's first write; see {@link KeyspaceAccess#checkWrites}. */
    public ThreadKeyspace(
            Databases databases,
            KeyLookup lookup,
            AtomicUnit unit,
            MemoryMeter meter,
            @Nullable Supplier<@Nullable String> writeRefusal) {
        this.databases = databases;
        this.lookup = lookup;
        this.unit = unit;
        this.meter = meter;
        this.writeRefusal = writeRefusal;
    }

    public KeyspaceAccess newAccess(SystemSession session, Command command, boolean mayWrite) {
        KeyspaceAccess access = new KeyspaceAccess(lookup, unit, meter, session, command, mayWrite);
        if (writeRefusal != null) {
            access.checkWrites(writeRefusal);
        }
        return access;
    }

    /** A database as the command with that access sees it. */
    public Keyspace view(KeyspaceAccess access, int database) {
        return new KernelKeyspace(access, databases, database);
    }

    /** The database that the session has selected. */
    public Database database(SystemSession session) {
        return databases.get(session.database());
    }

    /** Whether the key is locked and does not exist, as far as the session's command can see. */
    public boolean isLockedAndAbsent(SystemSession session, Command command, Key key) {
        Database database = database(session);
        return lookup.isLocked(database.store(), key)
                && newAccess(session, command, false).peek(database, key) == null;
    }

    /** Whether a script may go on making changes. The heap is measured each time they have grown by a sixteenth. */
    public boolean hasRoomForMoreChanges() {
        long pending = unit.pendingBytes();
        if (pending < JavaHeap.LARGE || (pending >= checkedBytes && pending < checkedBytes + checkedBytes / 16)) {
            return true;
        }
        boolean hasRoom = meter.hasRoomForMoreChanges(pending);
        checkedBytes = hasRoom ? pending : 0;
        return hasRoom;
    }

    public MemoryMeter meter() {
        return meter;
    }

    public ThreadLocks locks() {
        return lookup.locks();
    }
}
