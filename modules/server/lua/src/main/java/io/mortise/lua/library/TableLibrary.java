package io.mortise.lua.library;

import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.LuaFunction;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.LuaTable;
import io.mortise.lua.runtime.Values;

/** The table {@code table}. */
public final class TableLibrary {
    private TableLibrary() {}

    public static Library create() {
        return new Library()
                .function("concat", TableLibrary::concatenate)
                .function("foreach", TableLibrary::forEachEntry)
                .function("foreachi", TableLibrary::forEachItem)
                .function("getn", call -> call.result(call.table(1).length()))
                .function("insert", TableLibrary::insert)
                .function("maxn", TableLibrary::largestNumberKey)
                .function("remove", TableLibrary::remove)
                .function("setn", TableLibrary::setLength)
                .function("sort", TableSorter::sort);
    }

    private static int concatenate(Invocation call) {
        LuaString separator = call.string(2, LuaString.EMPTY);
        LuaTable table = call.table(1);
        int first = call.integer(3, 1);
        int last = call.get(4) == null ? table.length() : call.integer(4);
        LuaBuffer joined = new LuaBuffer(call.interpreter());
        for (long index = first; index <= last; index++) {
            Object item = table.get((int) index);
            LuaString text = Values.toText(item);
            if (text == null) {
                throw call.error(
                        "invalid value (" + Values.typeName(item) + ") at index " + index + " in table for 'concat'");
            }
            call.interpreter().work(1);
            joined.add(text.bytes());
            if (index < last) {
                joined.add(separator.bytes());
            }
        }
        return call.result(joined.toLuaString());
    }

    private static int forEachEntry(Invocation call) {
        LuaTable table = call.table(1);
        LuaFunction action = call.function(2);
        call.interpreter().work(table.positionCount() >>> 3);
        for (int position = table.nextPosition(0); position >= 0; ) {
            Object key = table.keyAt(position);
            Object result = call.call(action, key, table.valueAt(position));
            if (result != null) {
                return call.result(result);
            }
            position = table.nextPosition(table.positionAfter(key));
        }
        return 0;
    }

    private static int forEachItem(Invocation call) {
        LuaTable table = call.table(1);
        LuaFunction action = call.function(2);
        for (int index = 1, length = table.length(); index <= length; index++) {
            Object result = call.call(action, (double) index, table.get(index));
            if (result != null) {
                return call.result(result);
            }
        }
        return 0;
    }

    private static int insert(Invocation call) {
        LuaTable table = call.table(1);
        int end = table.length() + 1;
        if (call.count() != 2 && call.count() != 3) {
            throw call.error("wrong number of arguments to 'insert'");
        }
        int position = call.count() == 2 ? end : call.integer(2);
        for (int index = end; index > position; index--) {
            call.interpreter().work(1);
            table.set(index, table.get(index - 1));
        }
        table.set(position, call.get(call.count()));
        return 0;
    }

    private static int remove(Invocation call) {
        LuaTable table = call.table(1);
        int length = table.length();
        int position = call.integer(2, length);
        if (position < 1 || position > length) {
            return 0;
        }
        call.push(table.get(position));
        for (int index = position; index < length; index++) {
            call.interpreter().work(1);
            table.set(index, table.get(index + 1));
        }
        table.set(length, null);
        return 1;
    }

    private static int largestNumberKey(Invocation call) {
        LuaTable table = call.table(1);
        call.interpreter().work(table.positionCount());
        double largest = 0;
        for (int position = table.nextPosition(0); position >= 0; position = table.nextPosition(position + 1)) {
            largest = table.keyAt(position) instanceof Double key && key > largest ? key : largest;
        }
        return call.result(largest);
    }

    private static int setLength(Invocation call) {
        call.table(1);
        throw call.error("'setn' is obsolete");
    }
}
