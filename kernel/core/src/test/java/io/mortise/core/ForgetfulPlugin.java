package io.mortise.core;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import io.mortise.spi.memory.EvictionPolicy;
import io.mortise.spi.routing.Router;
import io.mortise.spi.session.Worker;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;

/** Opens one registration and never closes it. Like a bundle's classes, it has a class loader of its own. */
public final class ForgetfulPlugin implements SystemExtension {

    private final String registration;
    private final Runnable callback;

    public ForgetfulPlugin(String registration, Runnable callback) {
        this.registration = registration;
        this.callback = callback;
    }

    static Extension load(String registration, Runnable callback) throws IOException, ReflectiveOperationException {
        try (InputStream file = ForgetfulPlugin.class.getResourceAsStream("ForgetfulPlugin.class")) {
            byte[] code = requireNonNull(file).readAllBytes();
            Class<?> copy = new ClassLoader(ForgetfulPlugin.class.getClassLoader()) {
                Class<?> define() {
                    return defineClass(null, code, 0, code.length);
                }
            }.define();
            return (Extension) copy.getConstructor(String.class, Runnable.class).newInstance(registration, callback);
        }
    }

    @Override
    public void start(SystemServer server) {
        switch (registration) {
            case "suspendExpiry" -> server.suspendExpiry();
            case "actAsReplica" -> server.actAsReplica();
            case "replayWorker" -> server.worker(Worker.Purpose.REPLAY);
            case "enlistedWorker" ->
                server.worker(Worker.Purpose.NEW_WRITES).registerAsClient("remote", "local", callback);
            case "governor" -> server.memory().setEvictionPolicy(census -> EvictionPolicy.OVER_LIMIT);
            case "onReview" -> requireNonNull(server.routing()).onRoutingChanged(callback);
            case "router" ->
                requireNonNull(server.routing()).install((Router) Proxy.newProxyInstance(
                        Router.class.getClassLoader(),
                        new Class<?>[] {Router.class},
                        (proxy, method, arguments) -> true));
            case "snapshot" -> {
                try (Worker worker = server.worker(Worker.Purpose.NEW_WRITES)) {
                    worker.exclusively(() -> server.snapshots().begin());
                }
            }
            default -> throw new IllegalArgumentException(registration);
        }
    }
}
