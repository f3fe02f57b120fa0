package io.mortise.testkit.engine;

import static java.util.Objects.requireNonNull;

import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.engine.Store;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.Value;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Wraps stores in proxies that call {@link Entry#commit()} as the kernel does, so that no test has to. An entry that a
 * thread has used is committed before that thread next calls a partition or a store, or freezes a value. */
final class AutoCommit {

    private static final Set<String> NEED_NO_COMMIT = Set.of("usage", "setUsage", "isMarked", "setMarked", "name");

    @SuppressWarnings("ThreadLocalUsage") // Each test has an instance of its own.
    private final ThreadLocal<Set<Entry>> used =
            ThreadLocal.withInitial(() -> Collections.newSetFromMap(new IdentityHashMap<>()));

    Store wrap(Store store) {
        return (Store) proxyOf(store, null, Store.class);
    }

    /** The engine's own object behind a proxy. */
    @SuppressWarnings("unchecked")
    static <T> T unwrap(T proxy) {
        return (T) ((Handler) Proxy.getInvocationHandler(proxy)).target;
    }

    void commitAll() {
        used.get().forEach(Entry::commit);
        used.get().clear();
    }

    private Object proxyOf(Object target, @Nullable Entry owner, Class<?> type) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, new Handler(target, owner));
    }

    /** Its owner is the handle that a call may change, or null for a store or a partition. */
    private final class Handler implements InvocationHandler {

        private final Object target;
        private final @Nullable Entry owner;

        Handler(Object target, @Nullable Entry owner) {
            this.target = target;
            this.owner = owner;
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
            String name = method.getName();
            if (name.equals("equals") && arguments != null) {
                return proxy == arguments[0];
            }
            if (owner == null || name.equals("freeze")) {
                commitAll();
            } else if (name.equals("delete")) {
                used.get().remove(owner);
            } else if (!NEED_NO_COMMIT.contains(name)) {
                used.get().add(owner);
            }
            if (name.equals("adopt") && arguments != null) {
                arguments[1] = unwrap(arguments[1]);
            }
            try {
                Object result = method.invoke(target, arguments);
                if (owner == null && result instanceof Entry entry && !name.equals("find") && !name.equals("random")) {
                    used.get().add(entry);
                }
                return result == null ? null : wrapResult(result, method);
            } catch (InvocationTargetException e) {
                throw e.getTargetException();
            }
        }

        private Object wrapResult(Object result, Method method) {
            Class<?> type = method.getReturnType();
            if (type == Partition.class || type == ConsumerGroup.class) {
                return proxyOf(result, owner, type);
            }
            if (type == Entry.class) {
                return proxyOf(result, (Entry) result, type);
            }
            if (type == Value.class) {
                return proxyOf(result, owner, requireNonNull(owner).type().valueInterface());
            }
            if (method.getName().equals("groups")) {
                return ((List<?>) result)
                        .stream()
                                .map(group -> proxyOf(group, owner, ConsumerGroup.class))
                                .toList();
            }
            return result;
        }
    }
}
