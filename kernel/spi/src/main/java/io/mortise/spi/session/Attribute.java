package io.mortise.spi.session;

/**
 * The session attributes that {@code CLIENT LIST} shows. Each has a default, which is shown while the attribute is not
 * set.
 */
public enum Attribute {
    NAME("name", ""),
    LIBRARY_NAME("lib-name", ""),
    LIBRARY_VERSION("lib-ver", ""),
    USER("user", "default"),
    /** Flag letters that bundles add to those that {@link ClientLine} derives from the session's state. */
    FLAGS("flags", ""),
    CHANNELS("sub", "0"),
    PATTERNS("psub", "0"),
    SHARD_CHANNELS("ssub", "0"),
    REDIRECTION("redir", "-1"),
    /** The letter {@code r} once the client has sent {@code CLIENT CAPA REDIRECT}. Only filters of {@code CLIENT LIST} read it. */
    CAPABILITIES("capa", "");

    private final String field;
    private final String defaultText;

    Attribute(String field, String defaultText) {
        this.field = field;
        this.defaultText = defaultText;
    }

    /** Returns the key in {@code Session.attributes()}, which is also the field's name in {@code CLIENT LIST}. */
    public String field() {
        return field;
    }

    /** Returns the session's value of this attribute, or the default. */
    public String of(SystemSession session) {
        return session.attributes().getOrDefault(field, defaultText);
    }

    /** Sets the session's value of this attribute. */
    public void set(SystemSession session, String text) {
        if (text.equals(defaultText)) {
            session.attributes().remove(field);
        } else {
            session.attributes().put(field, text);
        }
    }
}
