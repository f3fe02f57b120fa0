package io.mortise.probabilistic;

import io.mortise.api.Extension;
import io.mortise.api.Server;
import io.mortise.api.command.Command;
import io.mortise.api.host.StartupException;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the {@code BF}, {@code CF}, {@code CMS}, {@code TOPK} and {@code TDIGEST} commands, with their types. */
@Component(service = Extension.class)
public final class ProbabilisticExtension implements Extension {

    private final BloomSettings bloom = new BloomSettings();
    private final CuckooSettings cuckoo = new CuckooSettings();

    @Override
    public List<Command> commands() {
        return Stream.of(
                        new BloomCommands(bloom).commands(),
                        new CuckooCommands(cuckoo).commands(),
                        CountMinCommands.commands(),
                        TopKCommands.commands(),
                        TDigestCommands.commands())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public List<DataType> dataTypes() {
        return List.of(BloomCodec.TYPE, CuckooCodec.TYPE, CountMinCodec.TYPE, TopKCodec.TYPE, TDigestCodec.TYPE);
    }

    @Override
    public List<Setting<?>> settings() {
        return Stream.concat(bloom.all().stream(), cuckoo.all().stream()).toList();
    }

    @Override
    public void start(Server server) throws StartupException {
        try {
            cuckoo.requireTwoBuckets();
        } catch (SettingException e) {
            throw new StartupException(String.valueOf(e.getMessage()));
        }
    }
}
