package io.mortise.json.rdb;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.keyspace.RdbCodec;
import io.mortise.api.value.SortedMapValue;
import io.mortise.json.text.JsonParser;
import io.mortise.json.text.JsonWriter;
import io.mortise.json.tree.Document;
import io.mortise.json.tree.Limits;

/**
 * Reads and writes RedisJSON's values. Each is one string: JSON text in encoding version 3, and CBOR in version 4. Every
 * RedisJSON since 2.0 reads version 3, so that is the one written.
 */
public final class JsonCodec implements RdbCodec {

    /** The type of a key that holds a JSON document. */
    public static final DataType TYPE = new DataType("ReJSON-RL", 1).withCodec(new JsonCodec());

    private static final int TEXT = 3;
    private static final int CBOR = 4;

    private JsonCodec() {}

    @Override
    public int encodingVersion() {
        return TEXT;
    }

    @Override
    public boolean reads(int encodingVersion) {
        return encodingVersion == TEXT || encodingVersion == CBOR;
    }

    @Override
    public void write(SortedMapValue value, Output output) {
        output.string(JsonWriter.textOf(
                requireNonNull(Document.open(value, Limits.NONE)).root(), Limits.NONE));
    }

    @Override
    public void read(Input input, SortedMapValue value) {
        Bytes content = input.string();
        Document document;
        try {
            document = input.encodingVersion() == TEXT
                    ? JsonParser.parse(content, Limits.NONE)
                    : CborParser.parse(content);
        } catch (CommandException e) {
            throw new IllegalArgumentException(e.getMessage().replaceFirst("^ERR ", ""), e);
        }
        document.saveTo(value);
    }
}
