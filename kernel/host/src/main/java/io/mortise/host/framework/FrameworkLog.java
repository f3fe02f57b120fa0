package io.mortise.host.framework;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the errors of Felix and of Declarative Services to SLF4J. By default, both print to the console. */
final class FrameworkLog extends org.apache.felix.framework.Logger {

    private static final Logger LOG = LoggerFactory.getLogger(FrameworkLog.class);

    @Override
    protected void doLog(int level, String message, @Nullable Throwable cause) {
        LOG.error("{}", message, cause);
    }

    /**
     * Publishes the OSGi log service that Declarative Services looks for. Its interfaces have about forty methods, and
     * only the {@code error} methods matter, so dynamic proxies implement them.
     */
    static void publish(BundleContext context) {
        Class<org.osgi.service.log.LoggerFactory> factory = org.osgi.service.log.LoggerFactory.class;
        Object logger = proxy(org.osgi.service.log.Logger.class, (self, method, values) -> logErrors(method, values));
        context.registerService(factory, proxy(factory, (self, method, values) -> logger), null);
    }

    private static @Nullable Object logErrors(Method method, Object[] arguments) {
        if (method.getName().equals("error")) {
            Throwable cause = arguments[arguments.length - 1] instanceof Throwable thrown ? thrown : null;
            LOG.error("{}", arguments[0], cause);
        }
        return method.getReturnType() == boolean.class ? method.getName().equals("isErrorEnabled") : null;
    }

    /** Implements an interface. The methods of {@code Object} are answered by the handler object itself. */
    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        InvocationHandler complete = (self, method, values) -> method.getDeclaringClass() == Object.class
                ? method.invoke(handler, values)
                : handler.invoke(self, method, values);
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, complete));
    }
}
