package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Function libraries as {@code FUNCTION DUMP} gives them: their RDB records, then a {@link Payload}'s footer. */
public final class LibraryDump {

    private LibraryDump() {}

    public static Bytes write(Collection<Bytes> sources) {
        ByteArrayOutputStream dump = new ByteArrayOutputStream();
        RdbOutput output = new RdbOutput(Channels.newChannel(dump), Payload.BUFFER_SIZE, true);
        for (Bytes source : sources) {
            output.unsignedByte(Opcode.LIBRARY);
            output.string(source);
        }
        Payload.writeFooter(output, RdbEncoding.PORTABLE_VERSION);
        return Bytes.wrap(dump.toByteArray());
    }

    /** Returns the sources, or throws Redis's errors. */
    public static List<Bytes> read(Bytes dump) {
        RdbInput input = new RdbInput(Payload.withoutFooter(dump));
        List<Bytes> sources = new ArrayList<>();
        try {
            while (!input.unread().isEmpty()) {
                if (input.unsignedByte() != Opcode.LIBRARY) {
                    throw new CommandException("ERR given type is not a function");
                }
                sources.add(input.string().copy());
            }
        } catch (IOException e) {
            throw new CommandException("ERR Failed loading library payload");
        }
        return sources;
    }
}
