package io.mortise.core.setting;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Glob;
import io.mortise.api.host.StartupException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the server was started with. The command line comes after the file, and so wins.
 *
 * @param file the config file, if there is one
 */
public record Configuration(@Nullable Path file, List<Directive> directives) {

    private static final int MAX_INCLUDE_DEPTH = 16;
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    /** Reads {@code [config-file] [--name value ...]}. */
    public static Configuration read(List<String> arguments) throws StartupException {
        List<Directive> directives = new ArrayList<>();
        CommandLine commandLine = CommandLine.read(arguments);
        Path file = commandLine.file();
        if (file != null) {
            readFile(file, 0, directives);
        }
        for (Directive option : commandLine.options()) {
            add(option, 0, directives);
        }
        return new Configuration(file, directives);
    }

    private static void readFile(Path file, int depth, List<Directive> directives) throws StartupException {
        String text;
        try {
            text = Files.readString(file, ISO_8859_1);
        } catch (IOException e) {
            String reason = e instanceof NoSuchFileException ? "no such file" : e.toString();
            throw new StartupException("Cannot read the config file " + file + ": " + reason, e);
        }
        List<String> lines = text.lines().toList();
        for (int index = 0; index < lines.size(); index++) {
            readLine(file + ", line " + (index + 1), lines.get(index), depth, directives);
        }
    }

    /**
     * Adds what a line of a file says: nothing, one directive, or all those of the files that it includes.
     *
     * @param line one character for each byte, since a comment may be in any encoding
     */
    static void readLine(String origin, String line, int depth, List<Directive> directives) throws StartupException {
        Bytes bytes = Bytes.wrap(line.getBytes(ISO_8859_1));
        String content = bytes.toString().replace(BYTE_ORDER_MARK, "").strip();
        if (content.isEmpty() || content.startsWith("#")) {
            return;
        }
        if (!bytes.isUtf8() || content.contains("\0")) {
            throw new StartupException(origin + ": not UTF-8 text; save the file as UTF-8, not as UTF-16 or Latin-1");
        }
        add(Directive.parse(origin, content), depth, directives);
    }

    private static void add(Directive directive, int depth, List<Directive> directives) throws StartupException {
        if (!directive.name().equalsIgnoreCase("include")) {
            directives.add(directive.withoutPrefix());
        } else if (directive.words().size() != 1) {
            throw directive.fault("'include' needs one file");
        } else if (depth == MAX_INCLUDE_DEPTH) {
            throw directive.fault("files include each other more than " + MAX_INCLUDE_DEPTH + " deep");
        } else {
            for (Path file : included(directive)) {
                readFile(file, depth + 1, directives);
            }
        }
    }

    /** The path is relative to the working folder. With wildcards in its last part, it is the matches by name. */
    private static List<Path> included(Directive include) throws StartupException {
        String path = include.words().get(0);
        int nameStart = Math.max(path.lastIndexOf('/'), path.lastIndexOf(File.separatorChar)) + 1;
        String name = path.substring(nameStart);
        try {
            if (name.chars().noneMatch(character -> "*?[".indexOf(character) >= 0)) {
                return List.of(Path.of(path).toAbsolutePath());
            }
            Path folder = Path.of(path.substring(0, nameStart)).toAbsolutePath();
            if (Files.notExists(folder) && !folder.toString().contains("*")) {
                return List.of();
            }
            try (Stream<Path> files = Files.list(folder)) {
                return files.filter(file -> matches(name, file.getFileName().toString()))
                        .sorted()
                        .toList();
            }
        } catch (IOException | InvalidPathException e) {
            throw include.fault("cannot include " + path + ": " + e);
        }
    }

    /** As in a shell, a wildcard does not find hidden files, such as an editor's. */
    private static boolean matches(String pattern, String name) {
        return pattern.startsWith(".") == name.startsWith(".") && Glob.matches(Bytes.of(pattern), Bytes.of(name));
    }
}
