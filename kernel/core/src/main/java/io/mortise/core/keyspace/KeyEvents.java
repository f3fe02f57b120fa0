package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ValueType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Raises the keyspace events of one {@link OpenKey}. It exists only while something listens to events. */
final class KeyEvents {
    private final AtomicUnit unit;
    private final Database database;
    private final Key key;

    /** Whether the command has named its own event for the key. */
    private boolean announced;

    /** The type of the value that the key had before the command, once the command has thrown that value away. */
    private @Nullable ValueType replacedType;

    /** The fields of a hash that the next event concerns, if a listener wants them. */
    private @Nullable List<Bytes> changedFields;

    /** Whether an event has named the {@link #changedFields}. */
    private boolean fieldsAnnounced;

    KeyEvents(AtomicUnit unit, Database database, Key key) {
        this.unit = unit;
        this.database = database;
        this.key = key;
    }

    void fieldChanged(Bytes field) {
        if (changedFields == null || fieldsAnnounced) {
            changedFields = new ArrayList<>();
            fieldsAnnounced = false;
        }
        changedFields.add(field.copy());
    }

    /** The value is gone. The type is null if the command itself had created it. */
    void discarded(@Nullable ValueType type) {
        replacedType = type;
    }

    void created(ValueType type, boolean keyExisted) {
        if (keyExisted) {
            overwrittenIfDiscarded(type);
        } else {
            raise(EventClass.NEW, "new");
        }
    }

    void overwrittenIfDiscarded(ValueType type) {
        if (replacedType != null) {
            overwritten(replacedType, type);
        }
    }

    void overwritten(ValueType before, ValueType after) {
        replacedType = null;
        raise(EventClass.OVERWRITTEN, "overwritten");
        if (before != after) {
            raise(EventClass.TYPE_CHANGED, "type_changed");
        }
    }

    /** Raises an event that takes the place of the command's declared one. */
    void announce(EventClass eventClass, String event) {
        announced = true;
        raise(eventClass, event);
    }

    /** Raises the command's declared event, unless it has none or has announced another. */
    void valueChanged(ValueType type, String commandEvent) {
        if (!announced && !commandEvent.equals(Command.NO_EVENT)) {
            raise(EventClass.of(type), commandEvent);
        }
    }

    void genericIf(boolean happened, String event) {
        if (happened) {
            raise(EventClass.GENERIC, event);
        }
    }

    private void raise(EventClass eventClass, String event) {
        unit.raiseEvent(database, key, eventClass, event);
        if (eventClass == EventClass.HASH && changedFields != null) {
            fieldsAnnounced = true;
            unit.raiseFieldEvent(database, key, event, changedFields);
        }
    }
}
