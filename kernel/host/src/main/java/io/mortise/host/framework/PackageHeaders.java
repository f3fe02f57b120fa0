package io.mortise.host.framework;

import java.util.List;
import org.apache.felix.framework.util.manifestparser.ManifestParser;
import org.jspecify.annotations.Nullable;

/** Reads the headers {@code Import-Package} and {@code Export-Package}, such as {@code a.b;version="[1,2)",c.d}. */
final class PackageHeaders {

    private PackageHeaders() {}

    /** Returns the header's clauses, or none if the header is absent. */
    static List<String> clauses(@Nullable String header) {
        return header == null || header.isBlank() ? List.of() : ManifestParser.parseDelimitedString(header, ",");
    }

    /** Returns the name at the start of a clause. */
    static String nameIn(String clause) {
        int end = clause.indexOf(';');
        return (end < 0 ? clause : clause.substring(0, end)).strip();
    }

    /** Returns the package of a class, as these headers name it. */
    static String packageOf(String className) {
        return className.substring(0, Math.max(0, className.lastIndexOf('.')));
    }
}
