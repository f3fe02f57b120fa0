package io.mortise.scripting.lua;

import java.util.Map;

/**
 * A table for the sandbox to hand out.
 *
 * @param constants each is a string or a number
 */
public record Namespace(String name, Map<String, Builtin> functions, Map<String, Object> constants) {

    public Namespace(String name, Map<String, Builtin> functions) {
        this(name, functions, Map.of());
    }
}
