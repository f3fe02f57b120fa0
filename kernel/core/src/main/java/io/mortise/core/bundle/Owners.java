package io.mortise.core.bundle;

import java.lang.StackWalker.Option;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Finds the bundle behind a call of the API, by the class loader of the calling code. All bundles share one {@code
 * Server}, and many registrations carry no callback whose class could tell.
 */
public final class Owners {

    /** A method reference such as {@code server::suspendExpiry} is a hidden frame. */
    private static final StackWalker STACK =
            StackWalker.getInstance(Set.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_HIDDEN_FRAMES));

    /** The frames of {@link #caller} and of the API method. */
    private static final int KERNEL_FRAMES = 2;

    private final Map<ClassLoader, Owner> byLoader = new WeakHashMap<>();

    /** The bundle that called the API method. That method must call this one directly. The JDK's frames are skipped. */
    public Owner caller() {
        return of(STACK.walk(frames -> frames.skip(KERNEL_FRAMES)
                .map(frame -> frame.getDeclaringClass().getClassLoader())
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow()));
    }

    /** The bundle with that class loader. */
    public synchronized Owner of(ClassLoader loader) {
        return byLoader.computeIfAbsent(loader, absent -> new Owner());
    }
}
