package io.mortise.lua.library;

import io.mortise.lua.number.NumberParser;
import io.mortise.lua.runtime.Builtin;
import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.Iterators;
import io.mortise.lua.runtime.LuaClosure;
import io.mortise.lua.runtime.LuaError;
import io.mortise.lua.runtime.LuaFunction;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.LuaTable;
import io.mortise.lua.runtime.Metamethod;
import io.mortise.lua.runtime.Position;
import io.mortise.lua.runtime.Values;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The basic functions, but for those that use files: {@code dofile}, {@code loadfile} and {@code print}. */
public final class BaseLibrary {
    private static final Map<String, LuaString> TYPE_NAMES = Stream.of(
                    "nil", "boolean", "number", "string", "table", "function", "thread", "userdata")
            .collect(Collectors.toUnmodifiableMap(name -> name, LuaString::of));
    private static final LuaString COLLECT = LuaString.of("collect");
    private static final LuaString ASSERTION_FAILED = LuaString.of("assertion failed!");

    private BaseLibrary() {}

    public static Library create() {
        return new Library()
                .text("_VERSION", "Lua 5.1")
                .function("assert", BaseLibrary::check)
                .function("collectgarbage", BaseLibrary::collectGarbage)
                .function("error", BaseLibrary::raise)
                .function("gcinfo", call -> call.result((double) (call.memory().estimate() >> 10)))
                .function("getfenv", BaseLibrary::getEnvironment)
                .function("getmetatable", BaseLibrary::getMetatable)
                .function("ipairs", call -> iterate(call, Iterators.IPAIRS, 0.0))
                .function("load", Chunks::load)
                .function("loadstring", Chunks::loadString)
                .value("next", Iterators.NEXT)
                .function("pairs", call -> iterate(call, Iterators.PAIRS, null))
                .function("pcall", BaseLibrary::protectedCall)
                .function("rawequal", call -> call.result(Values.rawEquals(call.any(1), call.any(2))))
                .function("rawget", call -> call.result(call.table(1).get(call.any(2))))
                .function("rawset", BaseLibrary::rawSet)
                .function("select", BaseLibrary::select)
                .function("setfenv", BaseLibrary::setEnvironment)
                .function("setmetatable", BaseLibrary::setMetatable)
                .function("tonumber", BaseLibrary::toNumber)
                .function("tostring", call -> call.result(toText(call, call.any(1))))
                .function("type", call -> call.result(TYPE_NAMES.get(Values.typeName(call.any(1)))))
                .function("unpack", BaseLibrary::unpack)
                .function("xpcall", BaseLibrary::callWithHandler);
    }

    private static int check(Invocation call) {
        if (!Values.isTrue(call.any(1))) {
            throw call.error(call.string(2, ASSERTION_FAILED).toCString());
        }
        return call.count();
    }

    private static int raise(Invocation call) {
        int level = call.integer(2, 1);
        LuaString message = level > 0 ? Values.toText(call.get(1)) : null;
        if (message == null) {
            throw new LuaError(call.get(1));
        }
        Position position = call.interpreter().positionAt(level);
        LuaBuffer located = new LuaBuffer(call.interpreter());
        located.add(position == null ? "" : position.prefix());
        located.add(message.bytes());
        throw new LuaError(located.toLuaString());
    }

    private static int protectedCall(Invocation call) {
        call.any(1);
        return call.protectedCall(call.count() - 1, error -> error);
    }

    private static int callWithHandler(Invocation call) {
        Object handler = call.any(2);
        return call.protectedCall(0, error -> call.interpreter().callHandler(handler, error));
    }

    /** The JVM collects the garbage, so there is nothing to stop or to tune. A collection clears weak tables. */
    private static int collectGarbage(Invocation call) {
        String option = call.string(1, COLLECT).toCString();
        return switch (option) {
            case "count" -> call.result(call.memory().estimate() / 1024.0);
            case "collect", "step" -> {
                call.interpreter().workOnBytes((int) Math.min(call.memory().measure(), Integer.MAX_VALUE));
                yield call.result(option.equals("step") ? (Object) true : (Object) 0.0);
            }
            case "stop", "restart" -> call.result(0);
            case "setpause", "setstepmul" -> call.result(200);
            default -> throw call.argumentError(1, "invalid option '" + option + "'");
        };
    }

    private static int getMetatable(Invocation call) {
        LuaTable metatable = call.interpreter().metatableOf(call.any(1));
        Object shown = Metamethod.METATABLE.in(metatable);
        return call.result(shown != null ? shown : metatable);
    }

    private static int setMetatable(Invocation call) {
        LuaTable table = call.table(1);
        if (call.count() < 2 || !(call.get(2) == null || call.get(2) instanceof LuaTable)) {
            throw call.argumentError(2, "nil or table expected");
        }
        if (Metamethod.METATABLE.in(table.metatable()) != null) {
            throw call.error("cannot change a protected metatable");
        }
        table.setMetatable((LuaTable) call.get(2));
        return call.result(table);
    }

    private static int getEnvironment(Invocation call) {
        LuaClosure closure = closureArgument(call);
        LuaTable environment = closure == null ? call.interpreter().threadEnvironment() : closure.environment();
        return call.result(
                environment != null ? environment : call.interpreter().globals());
    }

    private static int setEnvironment(Invocation call) {
        LuaTable environment = call.table(2);
        if (call.get(1) instanceof Double level && level == 0) {
            call.interpreter().setThreadEnvironment(environment);
            return 0;
        }
        LuaClosure closure = closureArgument(call);
        if (closure == null) {
            throw call.error("'setfenv' cannot change environment of given object");
        }
        closure.setEnvironment(environment);
        return call.result(closure);
    }

    /** The Lua function that the first argument is, or whose level it gives. Returns null for a builtin. */
    private static @Nullable LuaClosure closureArgument(Invocation call) {
        if (call.get(1) instanceof LuaFunction function) {
            return function instanceof LuaClosure closure ? closure : null;
        }
        int level = call.integer(1, 1);
        Position position = call.interpreter().positionAt(level);
        if (position == null) {
            throw call.argumentError(1, level < 0 ? "level must be non-negative" : "invalid level");
        }
        if (position.equals(Position.TAIL_CALL)) {
            throw call.error("no function environment for tail call at level " + level);
        }
        return call.closureAt(level);
    }

    private static int iterate(Invocation call, Builtin iterator, @Nullable Object start) {
        LuaTable table = call.table(1);
        call.push(iterator);
        call.push(table);
        call.push(start);
        return 3;
    }

    private static int rawSet(Invocation call) {
        call.table(1).set(call.any(2), call.any(3));
        return call.result(call.get(1));
    }

    /** The arguments are the last values on the stack, so they serve as results without a push. */
    private static int select(Invocation call) {
        int count = call.count();
        if (call.get(1) instanceof LuaString string && string.length() > 0 && string.at(0) == '#') {
            return call.result(count - 1);
        }
        int index = call.integer(1);
        int skipped = index < 0 ? count + index : Math.min(index, count);
        if (skipped < 1) {
            throw call.argumentError(1, "index out of range");
        }
        return count - skipped;
    }

    private static int unpack(Invocation call) {
        LuaTable table = call.table(1);
        int first = call.integer(2, 1);
        long count = Math.max(0, (call.get(3) == null ? table.length() : call.integer(3)) - (long) first + 1);
        if (count > 0 && !call.hasRoomFor(count)) {
            throw call.error("too many results to unpack");
        }
        call.interpreter().work((int) count >>> 3);
        for (int index = 0; index < count; index++) {
            call.push(table.get(first + index));
        }
        return (int) count;
    }

    private static int toNumber(Invocation call) {
        int base = call.integer(2, 10);
        if (base == 10) {
            return call.result(call.interpreter().toNumber(call.any(1)));
        }
        LuaString text = call.string(1);
        if (base < 2 || base > 36) {
            throw call.argumentError(2, "base out of range");
        }
        call.interpreter().work(text.length());
        return call.result(NumberParser.parseInteger(text.bytes(), base));
    }

    private static @Nullable Object toText(Invocation call, @Nullable Object value) {
        Object handler = Metamethod.TOSTRING.in(call.interpreter().metatableOf(value));
        if (handler != null) {
            return call.call(handler, value);
        }
        call.memory().allocate(value instanceof LuaString ? 0 : 64);
        return Values.describe(value);
    }
}
