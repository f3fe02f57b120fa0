package io.mortise.persistence;

import io.mortise.spi.io.FileErrors;
import java.io.IOException;
import org.slf4j.LoggerFactory;

/** Something to do with files. */
@FunctionalInterface
interface Action {
    void run() throws IOException;

    /** Runs a step that only tidies up, so that its failure loses nothing. */
    static void tidily(String what, Action step) {
        try {
            step.run();
        } catch (IOException e) {
            LoggerFactory.getLogger(Action.class).warn("Could not {}: {}", what, FileErrors.describe(e));
        }
    }
}
