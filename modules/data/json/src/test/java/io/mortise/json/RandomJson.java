package io.mortise.json;

import io.mortise.api.bytes.Bytes;
import io.mortise.json.text.JsonParser;
import io.mortise.json.tree.ByteBuilder;
import io.mortise.json.tree.Document;
import io.mortise.json.tree.Kind;
import io.mortise.json.tree.Limits;
import io.mortise.json.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Random JSON values as plain Java objects, which the tests use as their model. An object is a list of members, because its
 * order matters.
 */
public final class RandomJson {

    /** The value {@code null}. */
    public static final Object NULL = new Object();

    private static final int[] CHARACTERS =
            "ab z09\"\\/\n\t\u0001\u007fé€😀".codePoints().toArray();

    private final Random random;
    private int names;

    public RandomJson(Random random) {
        this.random = random;
    }

    /** A value with up to about that many values in it. */
    public Object value(int budget) {
        if (budget < 2 || random.nextInt(8) == 0) {
            return scalar();
        }
        int count = random.nextInt(random.nextBoolean() ? budget : Math.min(budget, 5));
        Group group = new Group(random.nextBoolean(), new ArrayList<>(), new ArrayList<>());
        for (int index = 0; index < count; index++) {
            group.add(index, newName(), value(budget / (count + 1)));
        }
        return group;
    }

    public String newName() {
        return string(random.nextInt(200) == 0 ? 1500 : 4) + "#" + names++;
    }

    /** The bytes with one of them dropped, replaced or repeated, or cut short. */
    public Bytes damage(Bytes original, String likelyCharacters) {
        int at = random.nextInt(original.length());
        ByteBuilder damaged = new ByteBuilder(16, Limits.NONE).add(original.slice(0, at));
        switch (random.nextInt(5)) {
            case 0 -> {
                return damaged.bytes();
            }
            case 1 -> damaged.add(random.nextInt(256));
            case 2 -> damaged.add(likelyCharacters.charAt(random.nextInt(likelyCharacters.length())));
            case 3 -> damaged.add(original.at(at)).add(original.at(at));
            default -> {}
        }
        return damaged.add(original.slice(at + 1, original.length())).bytes();
    }

    /** JSON text with white space, and with every character that is not a letter escaped. */
    public static Bytes text(Object value) {
        return Bytes.of(write(value, new StringBuilder()).toString());
    }

    public static Document document(Object value) {
        return JsonParser.parse(text(value), Limits.NONE);
    }

    /** Reads a stored value into the model's form. */
    public static Object read(Node node) {
        return switch (node.kind()) {
            case NULL -> NULL;
            case BOOLEAN -> node.isTrue();
            case INTEGER, UNSIGNED -> node.asLong();
            case DOUBLE -> node.asDouble();
            case STRING -> node.asString().toString();
            case ARRAY, OBJECT -> {
                Group group = new Group(node.kind() == Kind.OBJECT, new ArrayList<>(), new ArrayList<>());
                for (Node child = node.child(0); child != null; child = child.next()) {
                    group.add(child.index(), child.isMember() ? child.name().toString() : "", read(child));
                }
                yield group;
            }
        };
    }

    private Object scalar() {
        return switch (random.nextInt(7)) {
            case 0 -> random.nextBoolean() ? NULL : (Object) random.nextBoolean();
            case 1, 2 -> (Object) (random.nextLong() >> random.nextInt(Long.SIZE));
            case 3 -> (Object) (random.nextInt() / Math.pow(10, random.nextInt(16)));
            case 4 -> (Object) Math.scalb(random.nextDouble() - 0.5, random.nextInt(2090) - 1070);
            default -> string(random.nextInt(100) == 0 ? 6000 : 20);
        };
    }

    public String string(int maxLength) {
        StringBuilder text = new StringBuilder();
        for (int left = random.nextInt(maxLength); left > 0; left--) {
            text.appendCodePoint(CHARACTERS[random.nextInt(CHARACTERS.length)]);
        }
        return text.toString();
    }

    private static StringBuilder write(Object value, StringBuilder text) {
        if (value instanceof Group group) {
            text.append(group.named ? "{ " : "[\n");
            for (int index = 0; index < group.values.size(); index++) {
                text.append(index > 0 ? " ,\t" : "");
                write(
                        group.values.get(index),
                        group.named ? write(group.names.get(index), text).append(": ") : text);
            }
            return text.append(group.named ? '}' : ']');
        }
        if (value instanceof String string) {
            text.append('"');
            for (int index = 0; index < string.length(); index++) {
                char next = string.charAt(index);
                text.append(
                        Character.isLetter(next)
                                ? next
                                : "\\u" + Integer.toHexString(0x10000 | next).substring(1));
            }
            return text.append('"');
        }
        return text.append(value.equals(NULL) ? "null" : value);
    }

    /** An object or an array. An array has no names. */
    public record Group(boolean named, List<String> names, List<Object> values) {

        public void add(int index, String name, Object value) {
            values.add(index, value);
            if (named) {
                names.add(index, name);
            }
        }
    }
}
