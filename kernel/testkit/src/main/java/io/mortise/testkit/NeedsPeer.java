package io.mortise.testkit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Marks a test, or a class of tests, that uses a {@link Peer}. CI selects these by their tag, with {@code -Dgroups=peer}.
 * A test without the annotation fails when it asks for a peer, installed or not, so that CI cannot leave it out.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Tag("peer")
@ExtendWith(NeedsPeer.Tracker.class)
public @interface NeedsPeer {
    /** Knows whether an annotated class or test is running. A JVM runs one test at a time. */
    final class Tracker implements BeforeAllCallback, BeforeEachCallback {
        private static final AtomicInteger RUNNING = new AtomicInteger();

        /** Fails unless the running test or its class has the annotation. */
        public static void requireAnnotation(Peer peer) {
            if (RUNNING.get() == 0 && !TestOptions.asksForPeer()) {
                throw new IllegalStateException("This test uses " + peer + ", so annotate it with @NeedsPeer");
            }
        }

        @Override
        public void beforeAll(ExtensionContext context) {
            countUntilItEnds(context);
        }

        @Override
        public void beforeEach(ExtensionContext context) {
            countUntilItEnds(context);
        }

        private static void countUntilItEnds(ExtensionContext context) {
            RUNNING.incrementAndGet();
            AutoCloseable end = RUNNING::decrementAndGet;
            context.getStore(ExtensionContext.Namespace.GLOBAL).put(Tracker.class, end);
        }
    }
}
