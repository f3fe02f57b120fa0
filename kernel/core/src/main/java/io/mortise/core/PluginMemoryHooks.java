package io.mortise.core;

import io.mortise.spi.memory.EvictionPolicy;
import io.mortise.spi.memory.UseCounter;
import java.util.function.IntSupplier;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wraps a plug-in's memory hooks so that one which throws is removed, and the one before it is in force again. */
final class PluginMemoryHooks {

    private static final Logger LOG = LoggerFactory.getLogger(PluginMemoryHooks.class);

    private PluginMemoryHooks() {}

    static EvictionPolicy removedOnFailure(EvictionPolicy policy, Runnable remove) {
        return context -> {
            try {
                return policy.enforceLimit(context);
            } catch (Throwable e) {
                fail(policy, remove, e);
                return EvictionPolicy.UNFINISHED;
            }
        };
    }

    static UseCounter removedOnFailure(UseCounter counter, Runnable remove) {
        return new UseCounter() {
            @Override
            public int created(long now) {
                return orZero(() -> counter.created(now));
            }

            @Override
            public int used(int usage, long now, RandomGenerator random) {
                return orZero(() -> counter.used(usage, now, random));
            }

            @Override
            public int count(int usage, long now) {
                return orZero(() -> counter.count(usage, now));
            }

            @Override
            public int usage(int count, long now) {
                return orZero(() -> counter.usage(count, now));
            }

            private int orZero(IntSupplier call) {
                try {
                    return call.getAsInt();
                } catch (Throwable e) {
                    fail(counter, remove, e);
                    return 0;
                }
            }
        };
    }

    private static void fail(Object hook, Runnable remove, Throwable cause) {
        LOG.error("Memory hook {} failed, and is removed", hook.getClass().getName(), cause);
        remove.run();
    }
}
