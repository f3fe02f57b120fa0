package io.mortise.arrays;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.keyspace.RdbCodec;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the array commands and their data type. */
@Component(service = Extension.class)
public final class ArraysExtension implements Extension {

    static final Family FAMILY = Family.of("array", "array");
    static final DataType TYPE = new DataType(RdbCodec.ARRAY, 1).withCodec(new ArrayCodec());

    @Override
    public List<Command> commands() {
        return Stream.of(
                        ArrayReadCommands.commands(),
                        ArrayWriteCommands.commands(),
                        ArrayCursorCommands.commands(),
                        GrepCommand.commands(),
                        AggregateCommand.commands())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public List<DataType> dataTypes() {
        return List.of(TYPE);
    }
}
