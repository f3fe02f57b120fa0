package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Pieces;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.SortedMapValue;
import io.mortise.api.value.Value;
import io.mortise.core.journal.JournalCommand;

/** Opens a key of a plug-in's data type, and first converts a value that is raw or of an older version. */
final class ModuleValues {

    /** What a field takes in an engine besides its bytes, generously. */
    private static final int FIELD_OVERHEAD = 128;

    private ModuleValues() {}

    /**
     * The conversion of a type with an RDB codec is this server's own affair, because the journal has only the type's
     * commands, and whoever runs those converts the value too. For any other type the journal has changes to the map, and so
     * must have the conversion. Like the deletion of an expired key, that is then left to the primary.
     */
    static SortedMapValue open(OpenKey key, DataType type, KeyspaceAccess access) {
        Value stored = key.visibleValue();
        SortedMapValue current = stored == null ? null : type.current(stored);
        if (current != null && !current.equals(stored)) {
            boolean journalled = type.codec() == null;
            if (journalled && access.hidesExpired()) {
                return current;
            }
            key.requireRoom(bytesOf(current));
            Entry converted = key.convertTo(type.tag(), current);
            if (journalled && access.unit.journal().isRecording()) {
                record(key, type.tag(), current, converted.expiresAt());
            }
        }
        return new TrackedModuleValue(key, type.tag());
    }

    private static long bytesOf(SortedMapValue map) {
        long[] bytes = {0};
        map.visit(0, false, (field, value) -> {
            bytes[0] += (long) FIELD_OVERHEAD + field.length() + value.length();
            return true;
        });
        return bytes[0];
    }

    private static void record(OpenKey key, Bytes tag, SortedMapValue content, long expiresAt) {
        key.record(JournalCommand.DEL);
        Pieces.forEachRun(
                content, (field, offset, run) -> TrackedModuleValue.recordWrite(key, tag, field, offset, run));
        if (expiresAt != Expiry.NEVER) {
            key.record(JournalCommand.PEXPIREAT).add(expiresAt);
        }
    }
}
