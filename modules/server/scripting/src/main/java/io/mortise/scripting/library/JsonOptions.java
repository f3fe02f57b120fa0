package io.mortise.scripting.library;

import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.LuaString;
import java.util.List;
import java.util.stream.Stream;

/** The options of one {@code cjson} table, and the functions that set them. */
final class JsonOptions {
    static final int OFF = 0;
    static final int AS_NULL = 2;

    /** Data is read and written by recursion, so no option lets it be nested deeper than this. */
    static final int MAX_DEPTH = 2000;

    private static final int[] DEFAULTS =
            Stream.of(Option.values()).mapToInt(option -> option.initial).toArray();

    private int[] values = DEFAULTS;

    int get(Option option) {
        return values[option.ordinal()];
    }

    /** Sets the options for which there is an argument, and returns them all. */
    int set(Invocation call, Option... options) {
        if (call.count() > options.length) {
            throw call.argumentError(options.length + 1, "found too many arguments");
        }
        values = values.clone();
        for (int position = 1; position <= options.length; position++) {
            Option option = options[position - 1];
            if (call.get(position) != null) {
                values[option.ordinal()] =
                        option.isSwitch ? choice(call, position, option) : number(call, position, option);
            }
            call.push(shown(option));
        }
        return options.length;
    }

    private Object shown(Option option) {
        int value = get(option);
        if (!option.isSwitch) {
            return (double) value;
        }
        return value == AS_NULL ? LuaString.of("null") : (Object) (value != OFF);
    }

    private static int choice(Invocation call, int position, Option option) {
        if (call.get(position) instanceof Boolean isOn) {
            return isOn ? 1 : OFF;
        }
        String word = call.string(position).toCString();
        int choice = List.of("off", "on", "null").indexOf(word);
        if (choice < 0 || choice > option.most) {
            throw call.argumentError(position, "invalid option '" + word + "'");
        }
        return choice;
    }

    private static int number(Invocation call, int position, Option option) {
        long value = call.longInteger(position);
        if (value < option.least || value > option.most) {
            throw call.argumentError(1, "expected integer between " + option.least + " and " + option.most);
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
