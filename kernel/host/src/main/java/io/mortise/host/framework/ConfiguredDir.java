package io.mortise.host.framework;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the value of the {@code dir} setting before the kernel is loaded. It reads the flags, the config file, and
 * files that are included without a wildcard. It ignores errors, because the kernel reports them later.
 */
final class ConfiguredDir {

    private static final Logger LOG = LoggerFactory.getLogger(ConfiguredDir.class);

    private final Set<Path> visited = new HashSet<>();
    private Path dir = Path.of("");

    private ConfiguredDir() {}

    /**
     * Returns the last {@code dir} that {@code [config-file] [--name value ...]} gives, or else the working directory.
     */
    static Path in(List<String> arguments) {
        ConfiguredDir search = new ConfiguredDir();
        if (!arguments.isEmpty() && !arguments.get(0).startsWith("--")) {
            search.follow("include", arguments.get(0));
        }
        for (int index = 0; index < arguments.size(); index++) {
            if (arguments.get(index).startsWith("--")) {
                String flag = arguments.get(index).substring(2);
                search.readLine(Bytes.of(flag), index + 1 < arguments.size() ? arguments.get(index + 1) : null);
            }
        }
        return search.dir.toAbsolutePath();
    }

    /** Reads a config line or a flag. The value follows the name in the same text, or is the next argument. */
    private void readLine(Bytes line, @Nullable String nextArgument) {
        List<Bytes> words = Words.split(line);
        if (words != null && words.size() == 2) {
            follow(words.get(0).toString(), words.get(1).toString());
        } else if (words != null && words.size() == 1 && nextArgument != null) {
            follow(words.get(0).toString(), nextArgument);
        }
    }

    private void follow(String name, String value) {
        try {
            if (name.equalsIgnoreCase("dir")) {
                dir = Path.of(value);
            } else if (name.equalsIgnoreCase("include")
                    && Files.isRegularFile(Path.of(value)) // A pipe can be read only once.
                    && visited.add(Path.of(value))) {
                Files.readAllLines(Path.of(value), ISO_8859_1)
                        .forEach(line -> readLine(Bytes.wrap(line.getBytes(ISO_8859_1)), null));
            }
        } catch (IOException | InvalidPathException e) {
            LOG.debug("Skipped a '{}' while looking for the data folder", name, e);
        }
    }
}
