package io.mortise.core.front;

import io.mortise.api.bytes.Bytes;
import java.util.List;

/** A session, as a front end drives it. */
public interface Conversation {

    /** Queues requests, each of at least one word. The kernel keeps the arrays, and the bytes must never change. */
    void queue(List<Bytes[]> requests);

    /** Tells about how many bytes the front end keeps for a request that is not whole yet. */
    void setUnfinished(long bytes);

    /** Runs the queued requests, as far as they can run now, and sends their replies. */
    void proceed();

    /** Whether the request that is being read has to be small, with no earlier one about to change that. */
    boolean isRestricted();

    /** The client will send no more. Its queued requests still run, up to one that would block. */
    void endOfInput();

    /** Like {@link #endOfInput()}, and the error is the last reply. */
    void refuseInput(String error);
}
