package io.mortise.scripting;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import java.util.List;
import java.util.regex.Pattern;

/** A function library, with the functions that its source has registered. */
record FunctionLibrary(String name, Bytes source, List<CompiledScript> functions) {

    private static final Pattern NAME = Pattern.compile("\\w+");
    private static final String NAME_OPTION = "name=";

    static Shebang shebangOf(Bytes source) {
        if (!Shebang.begins(source)) {
            throw new CommandException("ERR Missing library metadata");
        }
        return Shebang.of(source, "ERR Invalid library metadata");
    }

    static String nameIn(Shebang shebang) {
        String name = null;
        for (Bytes option : shebang.options()) {
            String text = option.toString();
            if (!text.regionMatches(true, 0, NAME_OPTION, 0, NAME_OPTION.length())) {
                throw CommandException.quoting("ERR Invalid metadata value given: %s", option);
            }
            if (name != null) {
                throw new CommandException("ERR Invalid metadata value, name argument was given multiple times");
            }
            name = text.substring(NAME_OPTION.length());
        }
        if (name == null) {
            throw new CommandException("ERR Library name was not given");
        }
        checkName(name);
        if (!shebang.engine().is("lua")) {
            throw CommandException.quoting("ERR Engine '%s' not found", shebang.engine());
        }
        return name;
    }

    /** Functions' names follow the same rule. */
    static void checkName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new CommandException("ERR Library names can only contain letters, numbers, or underscores(_) and"
                    + " must be at least one character long");
        }
    }
}
