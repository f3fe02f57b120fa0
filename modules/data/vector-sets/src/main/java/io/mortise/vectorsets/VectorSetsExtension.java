package io.mortise.vectorsets;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.keyspace.DataType;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the vector set commands and their data type. */
@Component(service = Extension.class)
public final class VectorSetsExtension implements Extension {

    static final Family FAMILY = Family.of("vector-set");
    static final DataType TYPE = new DataType("vectorset", 1).withCodec(new VectorSetCodec());

    @Override
    public List<Command> commands() {
        return Stream.of(VectorWriteCommands.commands(), VectorReadCommands.commands(), SimilarityCommand.commands())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public List<DataType> dataTypes() {
        return List.of(TYPE);
    }
}
