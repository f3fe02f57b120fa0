package io.mortise.scripting.lua;

/** The functions that {@code sandbox.lua} offers to Java. */
enum SandboxFunction {
    BAD_ARGUMENT("badArgument"),
    COLLECT("collect"),
    COMPILE("compile"),
    DESCRIBE("describe"),
    DISARM("disarm"),
    FORMAT("format"),
    JOIN("join"),
    LOCATE("locate"),
    NEW_FIELD("newField"),
    NEW_TABLE("newTable"),
    POLL("poll"),
    RUN_FUNCTION("runFunction"),
    RUN_LIBRARY("runLibrary"),
    RUN_SCRIPT("runScript"),
    SLICE("slice"),
    TO_STRING("toString");

    final String field;

    SandboxFunction(String field) {
        this.field = field;
    }
}
