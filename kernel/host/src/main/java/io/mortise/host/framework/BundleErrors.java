package io.mortise.host.framework;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;

/** Describes an exception of the OSGi framework in one line. */
final class BundleErrors {

    /** The parts of Felix's messages for the two cases in which every requirement has a provider, and yet fails. */
    private static final Pattern PACKAGE_CONFLICT = Pattern.compile("(?s)Uses constraint violation.*?package '(.*?)'");

    private static final Pattern BROKEN_PROVIDER = Pattern.compile("caused by: Unable to resolve (\\S+)");

    private BundleErrors() {}

    static String describe(BundleException failure) {
        String message = String.valueOf(failure.getMessage());
        return failure.getCause() == null ? message : message + " (" + failure.getCause() + ")";
    }

    /** Describes why the bundle did not start. It must still be installed. */
    static String describeStart(BundleException failure, Bundle bundle, Bundle[] installed) {
        if (failure.getType() != BundleException.RESOLVE_ERROR) {
            return describe(failure);
        }
        String unmet = UnmetRequirements.describe(bundle, installed);
        if (unmet != null) {
            return unmet;
        }
        Matcher conflict = PACKAGE_CONFLICT.matcher(describe(failure));
        if (conflict.find()) {
            return "it would see two copies of the package " + conflict.group(1) + ", from different bundles";
        }
        Matcher provider = BROKEN_PROVIDER.matcher(describe(failure));
        return provider.find()
                ? "it needs the bundle " + provider.group(1) + ", which lacks something itself"
                : describe(failure);
    }
}
