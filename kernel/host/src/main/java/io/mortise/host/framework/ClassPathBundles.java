package io.mortise.host.framework;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.api.host.StartupException;
import io.mortise.spi.io.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The bundles inside the jar of {@code mortise-embedded}. They are resources rather than Maven dependencies, so that
 * their libraries stay off the program's class path.
 */
final class ClassPathBundles {

    private static final String FOLDER = "/META-INF/mortise/";

    private ClassPathBundles() {}

    /** Creates the folder, copies the bundles into it, and returns it. */
    static Path copyTo(Path folder) throws StartupException {
        try (InputStream index = open("bundles.list")) {
            Files.createDirectory(folder);
            for (String name : new String(index.readAllBytes(), UTF_8).strip().split(",")) {
                try (InputStream jar = open(name)) {
                    Files.copy(jar, folder.resolve(Path.of(name).getFileName()));
                }
            }
            return folder;
        } catch (IOException e) {
            throw new StartupException("Cannot unpack the bundles: " + FileErrors.describe(e), e);
        }
    }

    private static InputStream open(String name) throws StartupException {
        InputStream content = ClassPathBundles.class.getResourceAsStream(FOLDER + name);
        if (content == null) {
            throw new StartupException("The class path lacks " + FOLDER + name + "; add io.mortise:mortise-embedded");
        }
        return content;
    }
}
