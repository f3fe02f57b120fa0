package io.mortise.scripting.library;

import io.mortise.lua.library.Library;
import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.Userdata;
import io.mortise.scripting.library.JsonOptions.Option;
import java.util.function.Function;

/** {@code cjson}. The options of the global table last for one run, and those of a table from {@code new} are its own. */
public final class JsonLibrary {
    /** {@code cjson.null} */
    static final Userdata NULL = new Userdata("(nil)");

    /** About what the builtins and the entries of one such table take. */
    private static final int TABLE_BYTES = 2048;

    private JsonLibrary() {}

    public static Library create() {
        return fill(new Library(), call -> call.interpreter().attachment(JsonOptions.class, JsonOptions::new));
    }

    private static int newTable(Invocation call) {
        JsonOptions own = new JsonOptions();
        call.memory().allocate(TABLE_BYTES);
        return call.result(fill(new Library(call.memory()), unused -> own).table());
    }

    private static Library fill(Library library, Function<Invocation, JsonOptions> options) {
        return library.function("encode", call -> new JsonWriter(oneArgument(call), options.apply(call)).encode())
                .function("decode", call -> new JsonReader(oneArgument(call), options.apply(call)).decode())
                .function(
                        "encode_sparse_array",
                        call -> options.apply(call)
                                .set(call, Option.SPARSE_AS_OBJECT, Option.SPARSE_RATIO, Option.SPARSE_SAFE))
                .function("encode_max_depth", call -> options.apply(call).set(call, Option.ENCODE_DEPTH))
                .function("decode_max_depth", call -> options.apply(call).set(call, Option.DECODE_DEPTH))
                .function("encode_number_precision", call -> options.apply(call).set(call, Option.PRECISION))
                .function("encode_keep_buffer", call -> options.apply(call).set(call, Option.KEEP_BUFFER))
                .function("encode_invalid_numbers", call -> options.apply(call).set(call, Option.ENCODE_INVALID))
                .function("decode_invalid_numbers", call -> options.apply(call).set(call, Option.DECODE_INVALID))
                .function("new", JsonLibrary::newTable)
                .value("null", NULL)
                .text("_NAME", "cjson")
                .text("_VERSION", "2.1.0");
    }

    private static Invocation oneArgument(Invocation call) {
        if (call.count() != 1) {
            throw call.argumentError(1, "expected 1 argument");
        }
        return call;
    }
}
