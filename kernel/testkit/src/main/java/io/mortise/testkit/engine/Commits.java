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

/**
 * Stands in front of stores and calls {@link Entry#commit()} as the kernel does, so that no test has to: a handle that
 * a thread has used is committed before that thread next turns to a partition or a store, or freezes a value.
 */
final class Commits {

    private static final Set<String> NEED_NO_COMMIT = Set.of("usage", "setUsage", "isMarked", "setMarked", "name");

    @SuppressWarnings("ThreadLocalUsage") // Each test has an instance of its own.
    private final ThreadLocal<Set<Entry>> used =
            ThreadLocal.withInitial(() -> Collections.newSetFromMap(new IdentityHashMap<>()));

    Store around(Store store) {
        return (Store) front(store, null, Store.class);
    }

    /** The engine's own object behind one that this has put in front. */
    @SuppressWarnings("unchecked")
    static <T> T behind(T front) {
        return (T) ((Front) Proxy.getInvocationHandler(front)).target;
    }

    void commitAll() {
        used.get().forEach(Entry::commit);
        used.get().clear();
    }

    private Object front(Object target, @Nullable Entry owner, Class<?> type) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, new Front(target, owner));
    }

    /** Its owner is the handle that a call may change, or null for a store or a partition. */
    private final class Front implements InvocationHandler {

        private final Object target;
        private final @Nullable Entry owner;

        Front(Object target, @Nullable Entry owner) {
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
                arguments[1] = behind(arguments[1]);
            }
            try {
                Object result = method.invoke(target, arguments);
                if (owner == null && result instanceof Entry entry && !name.equals("find") && !name.equals("random")) {
                    used.get().add(entry);
                }
                return result == null ? null : follow(result, method);
            } catch (InvocationTargetException e) {
                throw e.getTargetException();
            }
        }

        private Object follow(Object result, Method method) {
            Class<?> type = method.getReturnType();
            if (type == Partition.class || type == ConsumerGroup.class) {
                return front(result, owner, type);
            }
            if (type == Entry.class) {
                return front(result, (Entry) result, type);
            }
            if (type == Value.class) {
                return front(result, owner, requireNonNull(owner).type().valueInterface());
            }
            if (method.getName().equals("groups")) {
                return ((List<?>) result)
                        .stream()
                                .map(group -> front(group, owner, ConsumerGroup.class))
                                .toList();
            }
            return result;
        }
    }
}
