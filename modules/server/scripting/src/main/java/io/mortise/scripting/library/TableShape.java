package io.mortise.scripting.library;

import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.LuaTable;

/** What a table's keys are like, which decides whether it is written as an array. */
final class TableShape {
    int entries;

    /** Whether every key is a positive integer.  */
    boolean indexed = true;

    int highestIndex;

    TableShape(Invocation call, LuaTable table) {
        call.interpreter().work(table.positionCount());
        for (int position = table.nextPosition(0); position >= 0; position = table.nextPosition(position + 1)) {
            double index = table.keyAt(position) instanceof Double number ? number : 0;
            entries++;
            indexed = indexed && index >= 1 && index == (int) index;
            highestIndex = Math.max(highestIndex, (int) index);
        }
    }
}
