package io.mortise.json.reader;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Indexer;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.ModuleValue;
import io.mortise.api.value.SortedMapValue;
import io.mortise.api.value.Value;
import io.mortise.json.rdb.JsonCodec;
import io.mortise.json.text.JsonParser;
import io.mortise.json.text.JsonWriter;
import io.mortise.json.tree.Document;
import io.mortise.json.tree.Kind;
import io.mortise.json.tree.Limits;
import io.mortise.json.tree.Node;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stored document, or a value within one. Nothing is decoded until it is asked for.
 *
 * <p>A value and the strings that it returns are views. They are valid only while the key is locked and unchanged: until the
 * indexer's method or the command's handler returns. Asking for the wrong kind of content throws {@link
 * IllegalStateException}.
 */
public final class JsonValue {

    private final Node node;

    JsonValue(Node node) {
        this.node = node;
    }

    /**
     * Opens a value as an {@link Indexer} is given it. Returns null if it is of another type than JSON.
     *
     * @throws CommandException if the value was loaded while this bundle was missing, and now turns out to be damaged
     */
    public static @Nullable JsonValue ofStored(Value stored) {
        boolean isJson = stored instanceof ModuleValue module
                && (module.tag().equals(JsonCodec.TYPE.tag())
                        || module.typeName().equals(JsonCodec.TYPE.name()));
        return isJson ? open(JsonCodec.TYPE.current(stored)) : null;
    }

    /** Opens the document in a key that the running command has locked. Returns null if the key is missing or not JSON. */
    public static @Nullable JsonValue ofKey(Keyspace keyspace, Key key) {
        return JsonCodec.TYPE.name().equals(keyspace.typeName(key)) ? open(keyspace.map(key, JsonCodec.TYPE)) : null;
    }

    /**
     * Parses JSON text into a value that belongs to no key, and so stays valid.
     *
     * @throws CommandException if the text is not JSON
     */
    public static JsonValue parse(Bytes text) {
        return new JsonValue(JsonParser.parse(text, Limits.NONE).root());
    }

    /** The text of an array of the values, as {@code JSON.GET} gives the matches of a JSONPath. It is safe to keep. */
    public static Bytes toJson(List<JsonValue> values) {
        return new JsonWriter(JsonWriter.Layout.COMPACT, Limits.NONE)
                .array(values.stream().map(JsonValue::node).toList())
                .text();
    }

    /** The value's JSON text, without white space. It is safe to keep. */
    public Bytes toJson() {
        return JsonWriter.textOf(node, Limits.NONE);
    }

    /** Whether this is {@code null}. */
    public boolean isNull() {
        return node.kind() == Kind.NULL;
    }

    /** Whether this is {@code true} or {@code false}. */
    public boolean isBoolean() {
        return node.kind() == Kind.BOOLEAN;
    }

    /** Whether this is a number of any kind. */
    public boolean isNumber() {
        return node.kind().isNumber();
    }

    /** Whether this is a number that was written without a fraction or an exponent, and fits a {@code long}. */
    public boolean isLong() {
        return node.kind() == Kind.INTEGER;
    }

    /** Whether this is a string. */
    public boolean isString() {
        return node.kind() == Kind.STRING;
    }

    /** Whether this is an array. */
    public boolean isArray() {
        return node.kind() == Kind.ARRAY;
    }

    /** Whether this is an object. */
    public boolean isObject() {
        return node.kind() == Kind.OBJECT;
    }

    /** The value of a boolean. */
    public boolean asBoolean() {
        return checked(isBoolean()).isTrue();
    }

    /** The value of a number for which {@link #isLong} holds. */
    public long asLong() {
        return checked(isLong()).asLong();
    }

    /** The value of any number. It is finite. */
    public double asDouble() {
        return checked(isNumber()).asDouble();
    }

    /** The content of a string in UTF-8, without quotes or escapes. */
    public Bytes asString() {
        return checked(isString()).asString();
    }

    /** The number of an array's elements, or of an object's members. */
    public int size() {
        return checked(node.kind().isContainer()).size();
    }

    /** An array's elements, or the values of an object's members, in order. */
    public List<JsonValue> elements() {
        List<JsonValue> elements = new ArrayList<>(size());
        for (Node child = node.child(0); child != null; child = child.next()) {
            elements.add(new JsonValue(child));
        }
        return elements;
    }

    /** The JSON text. */
    @Override
    public String toString() {
        return toJson().toString();
    }

    Node node() {
        return node;
    }

    private Node checked(boolean rightKind) {
        if (!rightKind) {
            throw new IllegalStateException(
                    "The JSON value is of the type " + node.kind().typeName());
        }
        return node;
    }

    private static @Nullable JsonValue open(SortedMapValue map) {
        Document document = Document.open(map, Limits.NONE);
        return document == null ? null : new JsonValue(document.root());
    }
}
