package io.mortise.coordination.bus;

import io.mortise.coordination.Peer;

/**
 * A request, or the answer to one.
 *
 * @param code a request's {@link Topic}; in an answer {@link #DONE}, or {@link #FAILED} with the reason as its body
 * @param call pairs an answer with its request, or is {@link #NO_ANSWER}
 */
record Frame(int code, long call, Peer sender, byte[] body) {

    static final int DONE = 0;
    static final int FAILED = 1;
    static final long NO_ANSWER = 0;
}
