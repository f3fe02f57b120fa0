package io.mortise.host;

import java.lang.reflect.Proxy;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Catches signals. A shutdown hook cannot call the exit off, and {@code sun.misc.Signal} is the JDK's one way to do so. It
 * is reached by reflection, since the compiler's warning about it cannot be suppressed.
 */
final class Signals {

    private static final Logger LOG = LoggerFactory.getLogger(Signals.class);

    private Signals() {}

    /** Runs the action on a thread of its own for each such signal, if the platform has it and the JVM can spare it. */
    static void handle(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Object proxy = Proxy.newProxyInstance(
                    handler.getClassLoader(), new Class<?>[] {handler}, (self, method, words) -> {
                        if (method.getDeclaringClass() == Object.class) {
                            return method.invoke(action, words);
                        }
                        action.run();
                        return null;
                    });
            signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
        } catch (ReflectiveOperationException e) {
            LOG.debug("SIG{} is left to the JVM", name, e);
        }
    }
}
