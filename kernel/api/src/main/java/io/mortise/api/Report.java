package io.mortise.api;

/** Collects the fields of {@code INFO}. Several extensions may add to one section. */
public interface Report {

    /**
     * Returns whether the client asked for the section, whose name is in lower case. Use it to skip costly work. Fields
     * that are added to other sections are ignored.
     */
    boolean wants(String section);

    /** Adds a field to a section. The client sees the value's {@code toString()}. */
    void add(String section, String field, Object value);
}
