package io.mortise.api;

/** Collects the fields of {@code INFO}. Several extensions may add to one section. */
public interface Report {

    /** Whether the section, named in lower case, was asked for. Adding to one that was not is harmless. */
    boolean wants(String section);

    /** Adds a field, shown as the value's {@code toString()}. */
    void add(String section, String field, Object value);
}
