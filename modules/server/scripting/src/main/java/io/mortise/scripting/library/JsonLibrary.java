package io.mortise.scripting.library;

import io.mortise.api.bytes.Bytes;
import io.mortise.scripting.lua.Builtin;
import io.mortise.scripting.lua.LuaStack;
import io.mortise.scripting.lua.LuaType;
import io.mortise.scripting.lua.Namespace;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** {@code cjson}: its functions, and the options that a script sets for itself. */
public final class JsonLibrary {

    static final int OFF = 0;
    static final int AS_NULL = 2;

    private final Map<Option, Integer> chosen = new EnumMap<>(Option.class);

    public Namespace namespace() {
        return new Namespace(
                "cjson",
                Map.of(
                        "encode", stack -> new JsonWriter(oneArgument(stack), this).encode(),
                        "decode", stack -> new JsonReader(oneArgument(stack), this).decode(),
                        "encode_sparse_array", setter(Option.SPARSE_AS_OBJECT, Option.SPARSE_RATIO, Option.SPARSE_SAFE),
                        "encode_max_depth", setter(Option.ENCODE_DEPTH),
                        "decode_max_depth", setter(Option.DECODE_DEPTH),
                        "encode_number_precision", setter(Option.PRECISION),
                        "encode_keep_buffer", setter(Option.KEEP_BUFFER),
                        "encode_invalid_numbers", setter(Option.ENCODE_INVALID),
                        "decode_invalid_numbers", setter(Option.DECODE_INVALID)));
    }

    /** Keeps one script's options from the next. */
    public void reset() {
        if (!chosen.isEmpty()) {
            chosen.clear();
        }
    }

    int get(Option option) {
        return chosen.getOrDefault(option, option.initial);
    }

    private static LuaStack oneArgument(LuaStack stack) {
        if (stack.size() != 1) {
            throw stack.badArgument(1, "expected 1 argument");
        }
        return stack;
    }

    /** Sets the options for which there is an argument, and returns them all. */
    private Builtin setter(Option... options) {
        return stack -> {
            if (stack.size() > options.length) {
                throw stack.badArgument(options.length + 1, "found too many arguments");
            }
            stack.dropAbove(options.length);
            for (int position = 1; position <= options.length; position++) {
                Option option = options[position - 1];
                if (stack.type(position) != LuaType.NIL) {
                    chosen.put(
                            option,
                            option.isSwitch ? choice(stack, position, option) : number(stack, position, option));
                }
                push(stack, option);
            }
            return options.length;
        };
    }

    private void push(LuaStack stack, Option option) {
        int value = get(option);
        if (!option.isSwitch) {
            stack.push(value);
        } else if (value == AS_NULL) {
            stack.push(Bytes.of("null"));
        } else {
            stack.push(value != OFF);
        }
    }

    private static int choice(LuaStack stack, int position, Option option) {
        if (stack.type(position) == LuaType.BOOLEAN) {
            return stack.isTrue(position) ? 1 : OFF;
        }
        String word = stack.stringArgument(position).toString();
        int choice = List.of("off", "on", "null").indexOf(word);
        if (choice < 0 || choice > option.most) {
            throw stack.badArgument(position, "invalid option '" + word + "'");
        }
        return choice;
    }

    private static int number(LuaStack stack, int position, Option option) {
        long value = (long) stack.numberArgument(position);
        if (value < option.least || value > option.most) {
            throw stack.badArgument(1, "expected integer between " + option.least + " and " + option.most);
        }
        return (int) value;
    }

    enum Option {
        SPARSE_AS_OBJECT(true, 0, 1, OFF),
        SPARSE_RATIO(false, 0, Integer.MAX_VALUE, 2),
        SPARSE_SAFE(false, 0, Integer.MAX_VALUE, 10),
        ENCODE_DEPTH(false, 1, Integer.MAX_VALUE, 1000),
        DECODE_DEPTH(false, 1, Integer.MAX_VALUE, 1000),
        PRECISION(false, 1, 14, 14),
        /** Scripts set it to tune Redis's encoder. It changes no result. */
        KEEP_BUFFER(true, 0, 1, 1),
        ENCODE_INVALID(true, 0, AS_NULL, OFF),
        DECODE_INVALID(true, 0, 1, 1);

        private final boolean isSwitch;
        private final int least;
        private final int most;
        private final int initial;

        Option(boolean isSwitch, int least, int most, int initial) {
            this.isSwitch = isSwitch;
            this.least = least;
            this.most = most;
            this.initial = initial;
        }
    }
}
