package io.mortise.core.setting;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Glob;
import io.mortise.api.host.StartupException;
import io.mortise.spi.io.FileErrors;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the server was started with. The file comes first, then standard input, then the flags, which so win.
 *
 * @param file the config file, if there is one
 */
public record Configuration(@Nullable Path file, List<Directive> directives) {

    private static final Logger LOG = LoggerFactory.getLogger(Configuration.class);

    private static final int MAX_INCLUDE_DEPTH = 16;
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    /** Reads {@code [config-file] [--name value ...]}. A malformed line is reported when the settings are configured. */
    public static Configuration read(List<String> arguments) throws StartupException {
        List<Directive> directives = new ArrayList<>();
        CommandLine commandLine = CommandLine.read(arguments);
        Path file = commandLine.file();
        if (file != null) {
            readFile(file, 0, directives);
        }
        if (commandLine.readsStandardInput()) {
            readStandardInput(directives);
        }
        for (Directive option : commandLine.options()) {
            add(option, 0, directives);
        }
        return new Configuration(file, directives);
    }

    private static void readFile(Path file, int depth, List<Directive> directives) throws StartupException {
        try {
            readLines(file.toString(), Files.readString(file, ISO_8859_1), depth, directives);
        } catch (IOException e) {
            throw new StartupException("Cannot read the config file " + file + ": " + FileErrors.reason(e), e);
        }
    }

    private static void readStandardInput(List<Directive> directives) throws StartupException {
        try {
            readLines("standard input", new String(System.in.readAllBytes(), ISO_8859_1), 0, directives);
        } catch (IOException e) {
            throw new StartupException("Cannot read the config from standard input: " + FileErrors.reason(e), e);
        }
    }

    private static void readLines(String source, String text, int depth, List<Directive> directives)
            throws StartupException {
        List<String> lines = text.lines().toList();
        for (int index = 0; index < lines.size(); index++) {
            readLine(source + ", line " + (index + 1), lines.get(index), depth, directives);
        }
    }

    /**
     * Adds what a line of a file says to the directives before it: nothing, one directive, or all those of the files
     * that it includes. A wrong encoding or a failed include ends the reading, since the rest would only repeat it or
     * lack its context.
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
        Directive directive;
        try {
            directive = Directive.parse(origin, content);
        } catch (StartupException e) {
            directive = Directive.malformed(origin, e);
        }
        add(directive, depth, directives);
    }

    private static void add(Directive directive, int depth, List<Directive> directives) throws StartupException {
        if (!directive.name().equalsIgnoreCase("include")) {
            directives.add(directive.withoutPrefix());
        } else if (directive.words().size() != 1) {
            throw directive.fault("'include' needs one file");
        } else if (depth == MAX_INCLUDE_DEPTH) {
            throw directive.fault("files include each other more than " + MAX_INCLUDE_DEPTH + " deep");
        } else {
            for (Path file : included(directive, directives)) {
                readFile(file, depth + 1, directives);
            }
        }
    }

    /** A relative path starts at the working folder. If it finds nothing there, it starts at {@code dir}, as in Redis. */
    private static List<Path> included(Directive include, List<Directive> before) throws StartupException {
        String path = include.words().get(0);
        String dir = before.stream()
                .filter(directive -> directive.name().equalsIgnoreCase("dir"))
                .flatMap(directive -> directive.words().stream())
                .reduce("", (earlier, later) -> later);
        try {
            List<Path> here = filesFor(path, Path.of(""));
            List<Path> inDir = filesFor(path, Path.of(dir).normalize());
            if (inDir.stream().noneMatch(Files::exists) || inDir.equals(here)) {
                return here;
            }
            if (here.stream().noneMatch(Files::exists)) {
                return inDir;
            }
            LOG.warn("{}: including {}, and not {}; give an absolute path to choose", include.origin(), here, inDir);
            return here;
        } catch (IOException e) {
            throw include.fault("cannot include " + path + ": " + FileErrors.reason(e));
        } catch (InvalidPathException e) {
            throw include.fault("cannot include " + path + ": " + e.getReason());
        }
    }

    /** The file of that path, or with wildcards in its last part the matches by name. */
    private static List<Path> filesFor(String path, Path base) throws IOException {
        int nameStart = Math.max(path.lastIndexOf('/'), path.lastIndexOf(File.separatorChar)) + 1;
        String name = path.substring(nameStart);
        Path folder = base.resolve(path.substring(0, nameStart)).toAbsolutePath();
        if (Files.notExists(folder) && hasWildcard(path.substring(0, nameStart))) {
            throw new IOException("only the last part of the path may have wildcards");
        }
        if (!hasWildcard(name)) {
            return List.of(folder.resolve(name));
        }
        if (Files.notExists(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> matches(name, file.getFileName().toString()))
                    .sorted()
                    .toList();
        }
    }

    private static boolean hasWildcard(String path) {
        return path.chars().anyMatch(character -> "*?[".indexOf(character) >= 0);
    }

    /** As in a shell, a wildcard does not find hidden files, such as an editor's. */
    private static boolean matches(String pattern, String name) {
        return pattern.startsWith(".") == name.startsWith(".") && Glob.matches(Bytes.of(pattern), Bytes.of(name));
    }
}
