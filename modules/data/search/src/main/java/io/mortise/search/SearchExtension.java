package io.mortise.search;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.Server;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.setting.Setting;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the search commands. Nothing else of the bundle is loaded until an index exists or a command is used. */
@Component(service = Extension.class)
public final class SearchExtension implements Extension {

    private final SearchSettings settings = new SearchSettings();
    private final Catalog catalog = new Catalog();
    private final ClusterDefinitions definitions = new ClusterDefinitions(catalog, settings);

    @Override
    public List<Command> commands() {
        QueryRunner queries = new QueryRunner(catalog, settings, definitions);
        return Stream.of(
                        new IndexCommands(catalog, definitions, queries).commands(),
                        new QueryCommands(catalog, settings, definitions, queries).commands(),
                        new WordListCommands(catalog, definitions).commands(),
                        new ShardCommands(catalog, definitions).commands(),
                        MissingCommands.commands(),
                        SuggestionCommands.commands(),
                        settings.commands())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public List<DataType> dataTypes() {
        return List.of(SuggestionCommands.TYPE);
    }

    @Override
    public List<Setting<?>> settings() {
        return settings.all();
    }

    @Override
    public void start(Server server) {
        catalog.open(server);
        definitions.start(server);
    }

    @Override
    public void report(Report report) {
        if (report.wants("search") && !catalog.indexes().isEmpty()) {
            Collection<LiveIndex> indexes = catalog.indexes();
            report.add("search", "search_number_of_indexes", indexes.size());
            report.add(
                    "search",
                    "search_number_of_indexes_building",
                    indexes.stream().filter(LiveIndex::isBuilding).count());
            report.add(
                    "search",
                    "search_used_memory_indexes",
                    indexes.stream()
                            .mapToLong(index -> index.contents().bytesUsed())
                            .sum());
        }
    }

    /** As in Redis, {@code FLUSHALL} drops the indexes. In a cluster, a shard gets them back from those that were not emptied. */
    @Override
    public void emptied(Call call) {
        catalog.dropAll(call);
    }

    @Override
    public void stop() {
        definitions.stop();
        catalog.close();
    }
}
