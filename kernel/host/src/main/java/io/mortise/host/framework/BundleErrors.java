package io.mortise.host.framework;

import org.osgi.framework.BundleException;

/** Describes an exception of the OSGi framework in one line. */
final class BundleErrors {

    /** Felix's message names the missing requirement twice. This pattern matches the second mention. */
    private static final String REPEATED_PART = " Unresolved requirements:.*";

    private BundleErrors() {}

    static String describe(BundleException failure) {
        String message = String.valueOf(failure.getMessage()).replaceFirst(REPEATED_PART, "");
        return failure.getCause() == null ? message : message + " (" + failure.getCause() + ")";
    }
}
