package io.mortise.persistence;

import java.io.IOException;
import java.nio.file.FileSystemException;

/** Puts a failure of the file system into words. */
final class Failures {
    private Failures() {}

    /** The JDK's message for a missing or forbidden file is only its name; the class says what is wrong. */
    static String describe(IOException failure) {
        return failure instanceof FileSystemException || failure.getMessage() == null
                ? failure.toString()
                : failure.getMessage();
    }
}
