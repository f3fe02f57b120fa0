package io.mortise.spi.session;

/** The session attributes that {@code CLIENT LIST} shows. Each has a text that stands for its absence. */
public enum Attribute {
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

    /** Its name among the attributes, and in {@code CLIENT LIST}. */
    public String field() {
        return field;
    }

    /** Its text for the session. */
    public String of(SystemSession session) {
        return session.attributes().getOrDefault(field, defaultText);
    }

    /** Gives the session that text. */
    public void set(SystemSession session, String text) {
        if (text.equals(defaultText)) {
            session.attributes().remove(field);
        } else {
            session.attributes().put(field, text);
        }
    }
}
