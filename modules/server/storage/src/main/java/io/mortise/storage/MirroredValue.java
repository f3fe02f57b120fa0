package io.mortise.storage;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.PendingEntry;
import io.mortise.api.value.StreamConsumer;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A value or a consumer group of a {@link MirroredEntry}. Equal values stay equal under equal calls, whatever the
 * engine, so one proxy that repeats the calls serves all types. Only trimming by blocks has to be translated.
 */
final class MirroredValue implements InvocationHandler {

    /** The methods of the values and of a group that change them. */
    static final Set<String> CHANGES = Set.of(
            "add",
            "createGroup",
            "drop",
            "expireAt",
            "forgetMessages",
            "insert",
            "pop",
            "push",
            "put",
            "putConsumer",
            "putPending",
            "release",
            "rememberMessage",
            "remove",
            "removeConsumer",
            "removeGroup",
            "removePending",
            "removeRange",
            "set",
            "setBits",
            "setHistory",
            "setIdempotency",
            "setPosition",
            "setTag",
            "trim",
            "trimBlocks",
            "write");

    private final MirroredEntry entry;
    private final Object original;
    private final Function<Entry, Object> counterpart;

    private MirroredValue(MirroredEntry entry, Object original, Function<Entry, Object> counterpart) {
        this.entry = entry;
        this.original = original;
        this.counterpart = counterpart;
    }

    static Value of(MirroredEntry entry, ValueType type, Value original) {
        return new MirroredValue(entry, original, Entry::value).as(type.valueInterface());
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] arguments) {
        Object result = CHANGES.contains(method.getName())
                ? change(method, requireNonNull(arguments))
                : call(method, original, arguments);
        if (result instanceof ConsumerGroup group) {
            return mirrored(group);
        }
        if (result instanceof List<?> groups && method.getName().equals("groups")) {
            return groups.stream().map(group -> mirrored((ConsumerGroup) group)).toList();
        }
        return result;
    }

    private @Nullable Object change(Method method, @Nullable Object[] arguments) {
        Object[] kept = Arrays.stream(arguments)
                .map(argument -> detached(requireNonNull(argument)))
                .toArray();
        Object result;
        try {
            result = call(method, original, arguments);
        } catch (RuntimeException | Error e) {
            entry.recopy();
            throw e;
        }
        Function<Entry, Object> other = counterpart;
        if (method.getName().equals("trimBlocks")) {
            long left = ((StreamValue) original).size();
            entry.repeat(targetEntry -> ((StreamValue) targetEntry.value()).trim(left, StreamId.MIN));
        } else {
            entry.repeat(targetEntry -> call(method, other.apply(targetEntry), kept));
        }
        return result;
    }

    private ConsumerGroup mirrored(ConsumerGroup group) {
        Bytes name = group.name().copy();
        return new MirroredValue(
                        entry, group, targetEntry -> requireNonNull(((StreamValue) targetEntry.value()).group(name)))
                .as(ConsumerGroup.class);
    }

    private <T> T as(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this));
    }

    /** A copy of the argument that does not refer to borrowed bytes. */
    private static Object detached(Object argument) {
        if (argument instanceof Bytes bytes) {
            return bytes.copy();
        }
        if (argument instanceof long[] numbers) {
            return numbers.clone();
        }
        if (argument instanceof List<?> list) {
            return list.stream().map(MirroredValue::detached).toList();
        }
        if (argument instanceof StreamConsumer consumer) {
            return new StreamConsumer(consumer.name().copy(), consumer.seenAt(), consumer.activeAt());
        }
        if (argument instanceof PendingEntry pending) {
            return new PendingEntry(
                    pending.id(), pending.consumer().copy(), pending.deliveredAt(), pending.deliveries());
        }
        return argument;
    }

    private static @Nullable Object call(Method method, Object target, @Nullable Object @Nullable [] arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            if (e.getTargetException() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) e.getTargetException();
        } catch (IllegalAccessException e) {
            throw new LinkageError("The API's interfaces are public", e);
        }
    }
}
