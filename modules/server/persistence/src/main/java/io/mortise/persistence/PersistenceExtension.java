package io.mortise.persistence;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.Saving;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Setting;
import io.mortise.persistence.api.Persistence;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import io.mortise.spi.io.FileErrors;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes persistence: its settings, its commands, and its part in the server's start and stop. */
@Component(service = {Extension.class, Persistence.class})
public final class PersistenceExtension implements SystemExtension, Persistence {
    private static final Logger LOG = LoggerFactory.getLogger(PersistenceExtension.class);

    private final PersistenceSettings settings = new PersistenceSettings();
    private final Disk disk;
    private final InstantSource clock;
    private @Nullable SaveScheduler scheduler;
    private DataOpener opening = DataOpener.FROM_FILES;
    private Consumer<Boolean> watcher = isCovered -> {};
    private volatile @Nullable Replicator replicator;

    public PersistenceExtension() {
        this(new Disk(), InstantSource.system());
    }

    PersistenceExtension(Disk disk, InstantSource clock) {
        this.disk = disk;
        this.clock = clock;
        settings.appendOnly.onChange(on -> scheduler().setAofEnabled(on));
        settings.timestamps.onChange(on -> scheduler().flushes.setEnabled(on));
    }

    @Override
    public List<Command> commands() {
        return Stream.of(new SaveCommands(this::scheduler).commands(), new ReloadCommands(this::scheduler).commands())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public List<Setting<?>> settings() {
        return settings.all();
    }

    @Override
    public void start(SystemServer server) throws StartupException {
        if (!server.commands().all().isEmpty()) {
            throw new StartupException("Persistence cannot be added to a running server, whose data it would replace");
        }
        scheduler = new SaveScheduler(server, settings, disk, clock, () -> replicator);
        try {
            scheduler.claim();
        } catch (FileSystemException e) {
            throw new StartupException(
                    "Cannot write to the folder " + server.settings().directory() + ", which 'dir' names: "
                            + FileErrors.describe(e),
                    e);
        } catch (IOException e) {
            throw new StartupException(FileErrors.describe(e), e);
        }
    }

    @Override
    public void ready() throws StartupException {
        try {
            scheduler().open(opening, watcher);
        } catch (IOException e) {
            if (!scheduler().context.server().isStopping()) {
                throw new StartupException(FileErrors.describe(e), e);
            }
            LOG.info("Loading was cut short, since the server is stopping");
        }
    }

    @Override
    public void report(Report report) {
        PersistenceReport.add(report, scheduler());
    }

    @Override
    public @Nullable String notReadyReason() {
        if (scheduler().progress.isLoading()) {
            return "loading";
        }
        AppendLog log = scheduler().appendOnly.log();
        if (log != null && log.isStalled()) {
            return "MISCONF The append-only file cannot be written";
        }
        return scheduler().rdbSaver.refusesWrites() ? "MISCONF The last save of the RDB file failed" : null;
    }

    @Override
    public void emptied(Call call) {
        scheduler().emptied(call);
    }

    @Override
    public void prepareToStop(Saving saving) throws IOException {
        scheduler().prepareToStop(saving);
    }

    @Override
    public void stop() {
        scheduler().close();
    }

    @Override
    public boolean isEssential() {
        return true;
    }

    @Override
    public boolean isEnabled() {
        return settings.isEnabled();
    }

    @Override
    public List<Path> paths(Path directory) {
        DataFolder folder = new DataFolder(disk, directory, settings);
        return List.of(folder.rdbFile, folder.singleAof, folder.aofFolder);
    }

    @Override
    public void setDataOpener(DataOpener chosen) {
        opening = chosen;
    }

    @Override
    public void watch(Consumer<Boolean> chosen) {
        watcher = chosen;
    }

    @Override
    public Coverage coverage() {
        return scheduler().coverage();
    }

    @Override
    public void setReplicator(Replicator chosen) {
        replicator = chosen;
    }

    @Override
    public void dataReplaced() {
        scheduler().dataReplaced();
    }

    @Override
    public void suspend() {
        scheduler().suspend();
    }

    @Override
    public boolean isSuspended() {
        return scheduler().isSuspended();
    }

    @Override
    public boolean holdsReplacedData() {
        return scheduler().holdsReplacedData();
    }

    @Override
    public boolean isAofIncomplete() {
        return scheduler().appendOnly.needsFirstRewrite();
    }

    @Override
    public boolean hasSynced(long position) {
        return scheduler().appendOnly.hasSynced(position);
    }

    @Override
    public void replicasAdvanced() {
        scheduler().waits.recheck();
    }

    private SaveScheduler scheduler() {
        return requireNonNull(scheduler, "The extension has not started");
    }
}
