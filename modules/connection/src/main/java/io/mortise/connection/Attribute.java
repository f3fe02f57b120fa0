package io.mortise.connection;

import io.mortise.api.session.Session;

/** The session attributes that {@code CLIENT LIST} shows. This bundle sets the first three, and others the rest. */
enum Attribute {
    NAME("name", ""),
    LIBRARY_NAME("lib-name", ""),
    LIBRARY_VERSION("lib-ver", ""),
    USER("user", "default"),
    /** Letters beyond those that follow from the session's own state. */
    FLAGS("flags", ""),
    CHANNELS("sub", "0"),
    PATTERNS("psub", "0"),
    SHARD_CHANNELS("ssub", "0"),
    REDIRECTION("redir", "-1");

    private final String field;
    private final String defaultText;

    Attribute(String field, String defaultText) {
        this.field = field;
        this.defaultText = defaultText;
    }

    String field() {
        return field;
    }

    String defaultText() {
        return defaultText;
    }

    String of(Session session) {
        return session.attributes().getOrDefault(field, defaultText);
    }

    void set(Session session, String text) {
        if (text.equals(defaultText)) {
            session.attributes().remove(field);
        } else {
            session.attributes().put(field, text);
        }
    }
}
