package io.mortise.search;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.search.text.Text;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a shard's part of a reply. Its version is that of {@link ShardRequest}.
 *
 * <pre>
 * null    | 0 |
 * Double  | 1 | bits: 8 |
 * String  | 2 | length: 4 | bytes |
 * List    | 3 | count: 4 | value | value | ...
 * Map     | 4 | count: 4 | name | value | name | value | ...
 * </pre>
 */
final class PartCodec {

    private static final int NULL = 0;
    private static final int NUMBER = 1;
    private static final int STRING = 2;
    private static final int LIST = 3;
    private static final int MAP = 4;

    private PartCodec() {}

    static Bytes encode(List<?> part) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        write(part, output);
        return Bytes.wrap(output.toByteArray());
    }

    static List<?> decode(Bytes part) {
        return (List<?>) requireNonNull(read(ByteBuffer.wrap(part.array(), part.offset(), part.length())));
    }

    private static void write(@Nullable Object value, ByteArrayOutputStream output) {
        if (value == null) {
            output.write(NULL);
        } else if (value instanceof Double number) {
            output.writeBytes(ByteBuffer.allocate(1 + Double.BYTES)
                    .put((byte) NUMBER)
                    .putDouble(number)
                    .array());
        } else if (value instanceof List<?> list) {
            writeHeader(LIST, list.size(), output);
            list.forEach(element -> write(element, output));
        } else if (value instanceof Map<?, ?> map) {
            writeHeader(MAP, map.size(), output);
            map.forEach((name, inner) -> {
                write(name, output);
                write(inner, output);
            });
        } else {
            Bytes text = Text.encode((String) value);
            writeHeader(STRING, text.length(), output);
            output.write(text.array(), text.offset(), text.length());
        }
    }

    private static void writeHeader(int kind, int size, ByteArrayOutputStream output) {
        output.writeBytes(ByteBuffer.allocate(1 + Integer.BYTES)
                .put((byte) kind)
                .putInt(size)
                .array());
    }

    private static @Nullable Object read(ByteBuffer input) {
        int kind = input.get();
        return switch (kind) {
            case NULL -> null;
            case NUMBER -> input.getDouble();
            case STRING -> {
                byte[] text = new byte[input.getInt()];
                input.get(text);
                yield Text.decode(Bytes.wrap(text));
            }
            case LIST -> {
                List<@Nullable Object> list = new ArrayList<>();
                for (int left = input.getInt(); left > 0; left--) {
                    list.add(read(input));
                }
                yield list;
            }
            case MAP -> {
                Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
                for (int left = input.getInt(); left > 0; left--) {
                    map.put(read(input), read(input));
                }
                yield map;
            }
            default -> throw new IllegalArgumentException("A shard has sent a value of the unknown kind " + kind);
        };
    }
}
