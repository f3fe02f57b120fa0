package io.mortise.scripting.library;

import io.mortise.scripting.lua.LuaStack;
import io.mortise.scripting.lua.LuaType;

/** What a table's keys are like, which decides whether it is written as an array. */
final class TableShape {

    int entries;

    /** Whether every key is a positive integer. */
    boolean indexed = true;

    int highestIndex;

    TableShape(LuaStack stack, int table) {
        stack.forEach(table, (key, value) -> {
            entries++;
            if (indexed) {
                double index = stack.type(key) == LuaType.NUMBER ? stack.number(key) : 0;
                indexed = index >= 1 && index == (int) index;
                highestIndex = Math.max(highestIndex, (int) index);
            }
        });
    }
}
