package io.mortise.persistence;

import io.mortise.spi.io.FileErrors;
import java.io.IOException;
import org.slf4j.LoggerFactory;

/** A file operation. */
@FunctionalInterface
interface IoAction {
    void run() throws IOException;

    /** Runs a clean-up step. A failure loses no data, so it is only logged. */
    static void runQuietly(String what, IoAction step) {
        try {
            step.run();
        } catch (IOException e) {
            LoggerFactory.getLogger(IoAction.class).warn("Could not {}: {}", what, FileErrors.describe(e));
        }
    }
}
