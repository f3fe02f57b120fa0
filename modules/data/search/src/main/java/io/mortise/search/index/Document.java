package io.mortise.search.index;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.search.schema.Field;
import io.mortise.search.schema.FieldOption;
import io.mortise.search.schema.FieldType;
import io.mortise.search.text.Language;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What the index knows of one version of a key. A change to the key makes a new document.
 *
 * <p>A field's value is null if the field is missing, and otherwise an array:
 *
 * <pre>
 * TEXT     the words in order, without stop words, and with BOUNDARY between the strings of a JSON array
 * TAG      the tags
 * NUMERIC  the numbers
 * GEO      each point's longitude and latitude
 * VECTOR   the encoded vectors
 * </pre>
 */
public final class Document {

    /** No word equals it, since words have no control characters at their start. */
    public static final String BOUNDARY = "\0\0";

    static final long NEVER = Long.MAX_VALUE;

    private static final String[] NO_WORDS = {};
    private static final double[] NO_NUMBERS = {};
    private static final Bytes[] NO_VECTORS = {};

    final @Nullable Object[] values;
    final Language language;

    /** Is assigned when the document enters the inverted indexes. A key keeps it until the key is deleted. */
    int id = -1;

    private final Bytes key;
    private final int slot;
    private final @Nullable String @Nullable [] sortKeys;
    private final float score;
    private final int length;
    private final long expiresAt;

    /** When each field expires, and then when the hash's last field does. It is null if none expires. */
    private final long @Nullable [] fieldExpiry;

    Document(
            Bytes key,
            int slot,
            @Nullable Object[] values,
            @Nullable String @Nullable [] sortKeys,
            Language language,
            float score,
            int length,
            long expiresAt,
            long @Nullable [] fieldExpiry) {
        this.key = key;
        this.slot = slot;
        this.values = values;
        this.sortKeys = sortKeys;
        this.language = language;
        this.score = score;
        this.length = length;
        this.expiresAt = expiresAt;
        this.fieldExpiry = fieldExpiry;
    }

    public int id() {
        return id;
    }

    public Bytes key() {
        return key;
    }

    /** The key's hash slot. */
    public int slot() {
        return slot;
    }

    /** The factor of the document's relevance. */
    public double score() {
        return score;
    }

    /** The number of words in all text fields. */
    public int length() {
        return length;
    }

    public boolean has(Field field) {
        return values[field.number()] != null;
    }

    /** The words or tags. The caller must not change the array. */
    public String[] words(Field field) {
        return values[field.number()] instanceof String[] words ? words : NO_WORDS;
    }

    public double[] numbers(Field field) {
        return values[field.number()] instanceof double[] numbers ? numbers : NO_NUMBERS;
    }

    public Bytes[] vectors(Field field) {
        return values[field.number()] instanceof Bytes[] vectors ? vectors : NO_VECTORS;
    }

    /** Whether {@link #sortValue} knows the field's value, so that the key need not be read. */
    public static boolean hasSortValue(Field field) {
        return field.type() == FieldType.NUMERIC || field.has(FieldOption.SORTABLE);
    }

    /** The field's first value as a double or a string, or null. */
    public @Nullable Object sortValue(Field field) {
        if (field.type() == FieldType.NUMERIC) {
            return numbers(field).length == 0 ? null : numbers(field)[0];
        }
        return sortKeys == null || !has(field) ? null : sortKeys[field.number()];
    }

    /** The document without its expired fields, or null if the key has expired. */
    public @Nullable Document at(long now) {
        if (deadline() >= now) {
            return this;
        }
        if (expiresAt < now || requireNonNull(fieldExpiry)[values.length] < now) {
            return null;
        }
        @Nullable Object[] live = values.clone();
        for (int field = 0; field < live.length; field++) {
            live[field] = fieldExpiry[field] < now ? null : live[field];
        }
        Document rest = new Document(key, slot, live, sortKeys, language, score, length, expiresAt, null);
        rest.id = id;
        return rest;
    }

    /** The first time at which the key or one of its indexed fields expires. */
    long deadline() {
        return fieldExpiry == null ? expiresAt : Arrays.stream(fieldExpiry).reduce(expiresAt, Math::min);
    }

    Document expiringAt(long time) {
        return new Document(key, slot, values, sortKeys, language, score, length, time, fieldExpiry);
    }

    /** A copy that can enter another index. */
    Document copy() {
        return expiringAt(expiresAt);
    }

    /** Whether every query treats the two alike. */
    public boolean isSameAs(Document other) {
        return Arrays.deepEquals(values, other.values)
                && Arrays.equals(sortKeys, other.sortKeys)
                && language == other.language
                && score == other.score
                && expiresAt == other.expiresAt
                && Arrays.equals(fieldExpiry, other.fieldExpiry);
    }

    /** About how much memory the document takes, with its entry in the table of keys. Its words are shared. */
    long bytes() {
        long bytes = 160 + key.length() + 4L * values.length + (deadline() == NEVER ? 0 : 40);
        for (int field = 0; field < values.length; field++) {
            Object value = values[field];
            if (value instanceof String[] words) {
                bytes += 16 + 4L * words.length;
            } else if (value instanceof double[] numbers) {
                bytes += 16 + 8L * numbers.length;
            } else if (value instanceof Bytes[] vectors) {
                bytes += 16
                        + Arrays.stream(vectors)
                                .mapToLong(vector -> 48 + vector.length())
                                .sum();
            }
            String sortKey = sortKeys == null ? null : sortKeys[field];
            bytes += sortKey == null ? 0 : 48 + sortKey.length();
        }
        return bytes;
    }
}
