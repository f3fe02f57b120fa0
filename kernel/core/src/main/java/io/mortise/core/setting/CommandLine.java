package io.mortise.core.setting;

import io.mortise.api.host.StartupException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The server's arguments: {@code [config-file] [--name value ...]}. A {@code -} at either end names standard input. */
record CommandLine(@Nullable Path file, boolean readsStandardInput, List<Directive> options) {

    static final String ORIGIN = "command line";
    private static final String PREFIX = "--";
    private static final String STANDARD_INPUT = "-";
    private static final String SAVE = "save";
    private static final String SENTINEL = "sentinel";
    private static final Set<String> NEED_NO_VALUE = Set.of(SAVE, SENTINEL);

    /** What Java puts in place of bytes that it could not decode. */
    private static final String LOST = "\uFFFD";

    static CommandLine read(List<String> arguments) throws StartupException {
        for (int index = 0; index < arguments.size(); index++) {
            if (arguments.get(index).contains(LOST)) {
                throw new StartupException(
                        ORIGIN + ": argument " + (index + 1) + " is not UTF-8 text, or the locale is not a UTF-8 one");
            }
        }
        boolean first = arguments.indexOf(STANDARD_INPUT) == 0;
        boolean last = endsWithStandardInput(arguments);
        List<String> rest = arguments.subList(first ? 1 : 0, arguments.size() - (last ? 1 : 0));
        return rest.isEmpty() || rest.get(0).startsWith(PREFIX)
                ? new CommandLine(null, first || last, options(rest))
                : new CommandLine(path(rest.get(0)), first || last, options(rest.subList(1, rest.size())));
    }

    /** Straight after a name that needs a value, as in {@code --requirepass -}, the hyphen is that value. */
    private static boolean endsWithStandardInput(List<String> arguments) {
        if (arguments.size() < 2 || !arguments.get(arguments.size() - 1).equals(STANDARD_INPUT)) {
            return false;
        }
        String before = arguments.get(arguments.size() - 2);
        return !before.matches(PREFIX + "\\S+")
                || NEED_NO_VALUE.stream().anyMatch(name -> before.equalsIgnoreCase(PREFIX + name));
    }

    private static Path path(String name) throws StartupException {
        try {
            return Path.of(name).toAbsolutePath().normalize();
        } catch (InvalidPathException e) {
            throw new StartupException("Cannot read the config file " + name + ": " + e.getReason(), e);
        }
    }

    private static List<Directive> options(List<String> arguments) throws StartupException {
        List<Directive> options = new ArrayList<>();
        Directive current = null;
        for (int index = 0; index < arguments.size(); index++) {
            String argument = arguments.get(index);
            if (looksLikeName(argument) && (current == null || !takesAsValue(current, arguments, index))) {
                current = Directive.parse(ORIGIN, argument.substring(PREFIX.length()));
                options.add(current);
            } else if (current != null) {
                current.words().add(argument);
            } else {
                throw new StartupException(ORIGIN + ": expected --name before '" + Spelling.nameIn(argument) + "'");
            }
        }
        options.stream()
                .filter(option ->
                        option.name().equalsIgnoreCase(SAVE) && option.words().isEmpty())
                .forEach(option -> option.words().add(""));
        return options;
    }

    private static boolean looksLikeName(String argument) {
        return argument.startsWith(PREFIX) && !argument.strip().equals(PREFIX);
    }

    /**
     * Straight after a name comes its value, whatever that starts with. But if that has a value of its own, or is the
     * flag that {@code mortise-sentinel} adds, the value was forgotten, and must not swallow a setting.
     */
    private static boolean takesAsValue(Directive option, List<String> arguments, int index) {
        return option.words().isEmpty()
                && NEED_NO_VALUE.stream().noneMatch(option.name()::equalsIgnoreCase)
                && !arguments.get(index).equals(PREFIX + SENTINEL)
                && (index + 1 == arguments.size() || looksLikeName(arguments.get(index + 1)));
    }
}
