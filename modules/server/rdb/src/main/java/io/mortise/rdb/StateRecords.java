package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.RawModuleValue;
import io.mortise.api.keyspace.RdbCodec;
import io.mortise.spi.storage.NamedState;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.List;
import java.util.Map;

/**
 * The records of an RDB that hold the {@linkplain NamedState named states}.
 *
 * <p>Function libraries and the auxiliary records of Redis modules have opcodes of their own. Each entry of any other state
 * is an aux field, which Redis skips. Its value is three RDB strings: the state's name, the entry's name, and the entry's
 * value.
 */
final class StateRecords {

    /** The name of those aux fields. Its last digit is the version of their format. */
    static final Bytes AUX_FIELD = Bytes.of("mortise-state-1");

    private static final String AFTER_KEYS = ":2";

    private StateRecords() {}

    static void writeBeforeKeys(RdbOutput output, Map<String, Map<String, Bytes>> states) {
        states.forEach((state, entries) -> {
            if (!state.equals(NamedState.FUNCTION_LIBRARIES) && !state.equals(RawModuleValue.AUXILIARY_STATE)) {
                entries.forEach((entry, value) -> writeAuxField(output, state, entry, value));
            }
        });
        writeModuleRecords(output, states, false);
        for (Bytes source :
                states.getOrDefault(NamedState.FUNCTION_LIBRARIES, Map.of()).values()) {
            output.unsignedByte(Opcode.LIBRARY);
            output.string(source);
        }
    }

    static void writeAfterKeys(RdbOutput output, Map<String, Map<String, Bytes>> states) {
        writeModuleRecords(output, states, true);
    }

    /** Reads the value of an {@link #AUX_FIELD}. */
    static void readAuxField(RdbInput input, RdbSink sink) throws IOException {
        RdbInput strings = input.nested();
        sink.state(strings.string().toString(), strings.string().toString(), strings.string());
    }

    /** Reads a module's auxiliary record. Its first field says whether it precedes the keys or follows them. */
    static void readModuleRecord(RdbInput input, RdbSink sink) throws IOException {
        ModuleInput.read(input, fields -> {
            long place = fields.integer();
            Bytes raw = RawModuleValue.encode(fields.encodingVersion(), fields::copyTo);
            sink.state(RawModuleValue.AUXILIARY_STATE, fields.typeName() + ":" + place, raw);
        });
    }

    private static void writeAuxField(RdbOutput output, String state, String entry, Bytes value) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        RdbOutput strings = new RdbOutput(Channels.newChannel(content), Payload.BUFFER_SIZE, false);
        List.of(Bytes.of(state), Bytes.of(entry), value).forEach(strings::string);
        strings.flush();
        output.unsignedByte(Opcode.AUX_FIELD);
        output.string(AUX_FIELD);
        output.string(Bytes.wrap(content.toByteArray()));
    }

    private static void writeModuleRecords(
            RdbOutput output, Map<String, Map<String, Bytes>> states, boolean afterKeys) {
        states.getOrDefault(RawModuleValue.AUXILIARY_STATE, Map.of()).forEach((entry, encoded) -> {
            if (entry.endsWith(AFTER_KEYS) == afterKeys) {
                RdbCodec.Input raw = RawModuleValue.open(encoded);
                output.unsignedByte(Opcode.MODULE_DATA);
                ModuleId id = new ModuleId(entry.substring(0, entry.indexOf(':')), raw.encodingVersion());
                ModuleOutput.write(output, id, fields -> {
                    fields.integer(afterKeys ? 2 : 1);
                    raw.copyTo(fields);
                });
            }
        });
    }
}
