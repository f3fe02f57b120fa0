package io.mortise.core.dispatch;

import io.mortise.core.keyspace.Step;
import io.mortise.core.lock.Locks;
import io.mortise.core.table.Route;
import io.mortise.core.table.Table;
import io.mortise.core.wire.RespWriter;
import org.jspecify.annotations.Nullable;

/** What one thread runs commands with: its step, and the buffer that their replies go to. */
record Desk(Dispatch dispatch, Step step, RespWriter out, boolean isWorkers) {

    Desk(Dispatch dispatch, Step step) {
        this(dispatch, step, false);
    }

    Desk(Dispatch dispatch, Step step, boolean isWorkers) {
        this(dispatch, step, new RespWriter(dispatch.clientLimit, dispatch.budget.heap()::hasRoomForBuffer), isWorkers);
    }

    Table table() {
        return isWorkers ? dispatch.table().forWorkers() : dispatch.table();
    }

    Locks locks() {
        return step.locks();
    }

    /** The request's route in the current table. */
    @Nullable
    Route resolve(Request request) {
        return request.resolve(table(), dispatch.databases.keys());
    }

    /** Ends the session's step, and notes how far its writes reach in the journal. */
    void finish(ClientSession session) {
        long position = commit(session);
        if (position == Step.LOST) {
            session.abort(); // Its reply would acknowledge a write that a restart does not bring back.
        }
        session.noteWrite(position);
        step.finish();
    }

    private long commit(ClientSession session) {
        try {
            return step.commit();
        } catch (OutOfMemoryError e) {
            Rationing.giveUpHalfDone(this, session, e);
            return Step.LOST;
        }
    }
}
