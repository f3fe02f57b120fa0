package io.mortise.search.schema;

/** How a field's values are indexed. */
public enum FieldType {
    TEXT,
    TAG,
    NUMERIC,
    GEO,
    VECTOR
}
