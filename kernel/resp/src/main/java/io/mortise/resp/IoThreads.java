package io.mortise.resp;

import io.mortise.core.front.Lane;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.FastThreadLocalThread;

/** Makes Netty's threads with the stack that commands need. */
final class IoThreads extends DefaultThreadFactory {

    IoThreads() {
        super("mortise-io");
    }

    @Override
    protected Thread newThread(Runnable task, String name) {
        return new FastThreadLocalThread(threadGroup, task, name, Lane.STACK_BYTES);
    }
}
