package io.mortise.cluster.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The stored and sent form of the cluster's public records: a version byte, then the components in order. A value of a
 * sealed interface starts with its class's simple name, and a text, array or collection with its length. Changing a
 * record's components therefore needs a new {@link #VERSION}.
 */
public final class RecordCodec {

    private static final byte VERSION = 1;

    private RecordCodec() {}

    public static <T> byte[] encode(Class<T> type, T value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(VERSION);
        try {
            write(new DataOutputStream(bytes), type, value);
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot encode " + value, e);
        }
        return bytes.toByteArray();
    }

    /** Reads what {@link #encode} wrote, or throws a {@link ClusterException}. */
    public static <T> T decode(Class<T> type, byte[] bytes) {
        if (bytes.length == 0 || bytes[0] != VERSION) {
            throw new ClusterException(
                    "ERR The cluster's data is of a format that this version of Mortise cannot read");
        }
        try {
            return type.cast(read(ByteBuffer.wrap(bytes, 1, bytes.length - 1), type));
        } catch (ReflectiveOperationException | RuntimeException e) {
            throw new ClusterException("ERR The cluster's data cannot be read: " + e);
        }
    }

    private static void write(DataOutputStream out, Type type, Object value)
            throws IOException, ReflectiveOperationException {
        if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Integer number) {
            out.writeInt(number);
        } else if (value instanceof Long number) {
            out.writeLong(number);
        } else if (value instanceof byte[] bytes) {
            out.writeInt(bytes.length);
            out.write(bytes);
        } else if (value instanceof String text) {
            write(out, byte[].class, text.getBytes(UTF_8));
        } else if (value instanceof SlotSet slots) {
            write(out, byte[].class, slots.toBits().toByteArray());
        } else if (value instanceof Collection<?> elements) {
            out.writeInt(elements.size());
            for (Object element : elements) {
                write(out, argument(type, 0), element);
            }
        } else if (value instanceof Map<?, ?> map) {
            out.writeInt(map.size());
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                write(out, argument(type, 0), entry.getKey());
                write(out, argument(type, 1), entry.getValue());
            }
        } else {
            if (!type.equals(value.getClass())) {
                write(out, String.class, value.getClass().getSimpleName());
            }
            for (RecordComponent component : value.getClass().getRecordComponents()) {
                write(out, component.getGenericType(), component.getAccessor().invoke(value));
            }
        }
    }

    private static Object read(ByteBuffer in, Type type) throws ReflectiveOperationException {
        if (type instanceof ParameterizedType generic) {
            return readCollection(in, generic);
        } else if (type.equals(boolean.class)) {
            return in.get() != 0;
        } else if (type.equals(int.class) || type.equals(Integer.class)) {
            return in.getInt();
        } else if (type.equals(long.class)) {
            return in.getLong();
        } else if (type.equals(byte[].class)) {
            return readBytes(in);
        } else if (type.equals(String.class)) {
            return new String(readBytes(in), UTF_8);
        } else if (type.equals(SlotSet.class)) {
            return SlotSet.copyOf(BitSet.valueOf(readBytes(in)));
        }
        Class<?> declared = (Class<?>) type;
        return readRecord(in, declared.isSealed() ? named(declared, new String(readBytes(in), UTF_8)) : declared);
    }

    private static Object readRecord(ByteBuffer in, Class<?> type) throws ReflectiveOperationException {
        List<Class<?>> types = new ArrayList<>();
        List<Object> values = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents()) {
            types.add(component.getType());
            values.add(read(in, component.getGenericType()));
        }
        return type.getConstructor(types.toArray(Class<?>[]::new)).newInstance(values.toArray());
    }

    private static Object readCollection(ByteBuffer in, ParameterizedType type) throws ReflectiveOperationException {
        List<Object> elements = new ArrayList<>();
        Map<Object, Object> map = new HashMap<>();
        boolean isMap = type.getRawType().equals(Map.class);
        for (int left = in.getInt(); left > 0; left--) {
            if (isMap) {
                map.put(read(in, argument(type, 0)), read(in, argument(type, 1)));
            } else {
                elements.add(read(in, argument(type, 0)));
            }
        }
        return isMap ? map : type.getRawType().equals(Set.class) ? Set.copyOf(elements) : elements;
    }

    private static byte[] readBytes(ByteBuffer in) {
        int length = in.getInt();
        if (length > in.remaining()) {
            throw new IllegalArgumentException("it is cut short");
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    private static Class<?> named(Class<?> sealed, String name) {
        return kinds(sealed)
                .filter(kind -> kind.getSimpleName().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(name + " is unknown"));
    }

    private static Stream<Class<?>> kinds(Class<?> type) {
        return type.isSealed() ? Stream.of(type.getPermittedSubclasses()).flatMap(RecordCodec::kinds) : Stream.of(type);
    }

    private static Type argument(Type type, int index) {
        return ((ParameterizedType) type).getActualTypeArguments()[index];
    }
}
