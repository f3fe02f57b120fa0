package io.mortise.host;

import org.osgi.framework.BundleException;

/** Turns the framework's exceptions into a reason that fits a line. */
final class Causes {

    /** Felix names the missing requirement first, and after these words once more. */
    private static final String REPETITION = " Unresolved requirements:.*";

    private Causes() {}

    static String describe(BundleException failure) {
        String message = String.valueOf(failure.getMessage()).replaceFirst(REPETITION, "");
        return failure.getCause() == null ? message : message + " (" + failure.getCause() + ")";
    }
}
