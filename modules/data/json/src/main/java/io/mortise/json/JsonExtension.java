package io.mortise.json;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import io.mortise.api.keyspace.DataType;
import io.mortise.json.rdb.JsonCodec;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the JSON commands and their data type. */
@Component(service = Extension.class)
public final class JsonExtension implements Extension {

    @Override
    public List<Command> commands() {
        return Stream.of(
                        JsonSetCommands.commands(),
                        JsonGetCommands.commands(),
                        JsonDeleteCommands.commands(),
                        JsonScalarCommands.commands(),
                        JsonArrayCommands.commands(),
                        JsonInspectionCommands.commands())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public List<DataType> dataTypes() {
        return List.of(JsonCodec.TYPE);
    }
}
