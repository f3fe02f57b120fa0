package io.mortise.search.schema;

/** An option of a field that takes no value. Each has the name that {@code FT.CREATE} and {@code FT.INFO} use. */
public enum FieldOption {
    CASESENSITIVE,
    SORTABLE,
    UNF,
    NOSTEM,
    NOINDEX,
    WITHSUFFIXTRIE,
    INDEXEMPTY,
    INDEXMISSING;

    boolean appliesTo(FieldType type) {
        return switch (this) {
            case CASESENSITIVE -> type == FieldType.TAG;
            case NOSTEM -> type == FieldType.TEXT;
            case WITHSUFFIXTRIE, INDEXEMPTY -> type == FieldType.TEXT || type == FieldType.TAG;
            case SORTABLE, UNF, NOINDEX -> type != FieldType.VECTOR;
            case INDEXMISSING -> true;
        };
    }
}
