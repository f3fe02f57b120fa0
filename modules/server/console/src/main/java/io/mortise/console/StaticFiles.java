package io.mortise.console;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The pages, from this bundle's resources. It is used on the console's thread alone. */
final class StaticFiles {

    /** No folder's name has a dot, so no path can leave the folder {@code web}. */
    private static final Pattern PATH = Pattern.compile("(?:/[a-z-]+){0,3}/[a-zA-Z-]+(?:\\.[a-z]+)?\\.([a-z]+)");

    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml");

    private final Map<String, StaticFile> loaded = new HashMap<>();

    @Nullable
    StaticFile find(String requested) throws IOException {
        String path = requested.equals("/") ? "/index.html" : requested;
        StaticFile known = loaded.get(path);
        Matcher name = PATH.matcher(path);
        String type = name.matches() ? TYPES.get(name.group(1)) : null;
        if (known != null || type == null) {
            return known;
        }
        try (InputStream content = StaticFiles.class.getResourceAsStream("web" + path)) {
            if (content != null) {
                loaded.put(path, new StaticFile(type, content.readAllBytes()));
            }
        }
        return loaded.get(path);
    }

    record StaticFile(String contentType, byte[] content) {}
}
