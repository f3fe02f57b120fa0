package io.mortise.resp;

import io.mortise.core.frontend.IoThread;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.FastThreadLocalThread;

/** Makes Netty's threads with the stack size that commands need. */
final class IoThreadFactory extends DefaultThreadFactory {

    IoThreadFactory() {
        super("mortise-io");
    }

    @Override
    protected Thread newThread(Runnable task, String name) {
        return new FastThreadLocalThread(threadGroup, task, name, IoThread.STACK_BYTES);
    }
}
