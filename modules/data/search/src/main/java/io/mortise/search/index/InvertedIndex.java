package io.mortise.search.index;

import static java.util.Objects.requireNonNull;

import io.mortise.search.schema.Field;
import io.mortise.search.schema.FieldOption;
import io.mortise.search.schema.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The documents by ID, and the index of each field. Queries may share it, but a change must run alone. */
public final class InvertedIndex {

    private final Schema schema;
    private final List<@Nullable FieldIndex> fields = new ArrayList<>();
    private final List<RoaringBitmap> present = new ArrayList<>();
    private final List<@Nullable Document> documents = new ArrayList<>();
    private final RoaringBitmap all = new RoaringBitmap();
    private final RoaringBitmap freeIds = new RoaringBitmap();
    private final NavigableSet<Document> byDeadline =
            new TreeSet<>(Comparator.comparingLong(Document::deadline).thenComparingInt(Document::id));
    private final @Nullable SlotCounts slots;
    private int size;
    private long words;

    InvertedIndex(Schema schema, boolean withGraphs, boolean countsSlots) {
        this.schema = schema;
        this.slots = countsSlots ? new SlotCounts() : null;
        for (Field field : schema.fields()) {
            present.add(new RoaringBitmap());
            fields.add(
                    switch (field.type()) {
                        case TEXT, TAG -> new TermIndex(field);
                        case NUMERIC, GEO -> new NumberIndex(field);
                        case VECTOR -> withGraphs && field.vectorOptions().isGraph() ? new VectorGraph(field) : null;
                    });
        }
    }

    /** An index of just that document, on which a query tells whether the document matches. */
    public static InvertedIndex of(Schema schema, Document document) {
        InvertedIndex index = new InvertedIndex(schema, false, false);
        index.replace(null, document.copy());
        return index;
    }

    public Schema schema() {
        return schema;
    }

    public int size() {
        return size;
    }

    /** The number of words in all documents. */
    public long words() {
        return words;
    }

    public Document document(int id) {
        return requireNonNull(documents.get(id));
    }

    /** The IDs of all documents. The caller must not change the result. */
    public RoaringBitmap all() {
        return all;
    }

    /** The hash slots that have documents. Only a cluster node knows them. The caller must not change the result. */
    public BitSet occupiedSlots() {
        return requireNonNull(slots).occupied();
    }

    /** The documents that have the field. The caller must not change the result. */
    public RoaringBitmap having(Field field) {
        return present.get(field.number());
    }

    public TermIndex terms(Field field) {
        return (TermIndex) requireNonNull(fields.get(field.number()));
    }

    public NumberIndex numbers(Field field) {
        return (NumberIndex) requireNonNull(fields.get(field.number()));
    }

    /** Returns null if the field's vectors have to be compared one by one. */
    public @Nullable VectorGraph graph(Field field) {
        return (VectorGraph) fields.get(field.number());
    }

    /** The documents whose key, or one of whose fields, has expired but has not been deleted yet. */
    public List<Document> overdue(long now) {
        return byDeadline.stream()
                .takeWhile(document -> document.deadline() < now)
                .toList();
    }

    /**
     * Adds, replaces or removes a key's document. A field whose value stays the same is left alone.
     *
     * @return about how many bytes the fields' indexes have grown by
     */
    long replace(@Nullable Document old, @Nullable Document next) {
        int id = old != null ? old.id : takeId();
        if (old != null) {
            byDeadline.remove(old);
            words -= old.length();
        }
        if (next != null) {
            next.id = id;
            words += next.length();
            if (next.deadline() != Document.NEVER) {
                byDeadline.add(next);
            }
        } else {
            all.remove(id);
            freeIds.add(id);
            size--;
        }
        if (slots != null && (old == null || next == null)) {
            slots.add(requireNonNull(old != null ? old : next).slot(), old == null ? 1 : -1);
        }
        documents.set(id, next);
        long grown = 0;
        for (Field field : schema.fields()) {
            grown += replace(field, id, old, next);
        }
        return grown;
    }

    private long replace(Field field, int id, @Nullable Document old, @Nullable Document next) {
        int number = field.number();
        if (old != null
                && next != null
                && old.language == next.language
                && Objects.deepEquals(old.values[number], next.values[number])) {
            next.values[number] =
                    old.values[number]; // The old array is the one that shares its contents with the index.
            return 0;
        }
        FieldIndex index = field.has(FieldOption.NOINDEX) ? null : fields.get(number);
        long grown = 0;
        if (old != null && old.has(field)) {
            having(field).remove(id);
            grown -= index == null ? 0 : index.remove(old);
        }
        if (next != null && next.has(field)) {
            having(field).add(id);
            grown += index == null ? 0 : index.add(next);
        }
        return grown;
    }

    private int takeId() {
        int id = freeIds.isEmpty() ? documents.size() : freeIds.first();
        if (id == documents.size()) {
            documents.add(null);
        }
        freeIds.remove(id);
        all.add(id);
        size++;
        return id;
    }
}
