package io.mortise.monitoring;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.Subscription;
import io.mortise.api.command.Command;
import io.mortise.api.setting.Setting;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the monitoring commands, and observes the clients' commands for them. */
@Component(service = Extension.class)
public final class MonitoringExtension implements SystemExtension {

    private final CommandStatistics statistics = new CommandStatistics();
    private final ErrorStatistics errors = new ErrorStatistics();
    private final CommandLogs logs = new CommandLogs();
    private final LatencySpikes spikes = new LatencySpikes();
    private final MonitorClients monitors = new MonitorClients();
    private final Scheduler scheduler = new Scheduler("mortise-monitoring");
    private final Ticker ticker = new Ticker();
    private final ClientPause pause = new ClientPause(scheduler);
    private final HotKeys hotKeys = new HotKeys(scheduler);
    private List<Subscription> subscriptions = List.of();

    @Override
    public List<Command> commands() {
        return Stream.of(
                        statistics.commands(),
                        logs.commands(),
                        hotKeys.commands(),
                        spikes.commands(),
                        monitors.commands(),
                        pause.commands())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public List<Setting<?>> settings() {
        return Stream.concat(
                        Stream.<Setting<?>>of(statistics.tracksLatency, statistics.percentiles, spikes.threshold),
                        logs.settings().stream())
                .toList();
    }

    @Override
    public void start(SystemServer server) {
        ticker.start();
        subscriptions = List.of(
                server.observe(new Observer(statistics, errors, logs, spikes, monitors, ticker)),
                server.sessions().listen(monitors::remove));
        logs.start(server);
        scheduler.repeat(statistics::sampleRate, CommandStatistics.RATE_PERIOD_MILLIS);
    }

    @Override
    public void report(Report report) {
        statistics.report(report);
        errors.report(report);
        hotKeys.report(report);
    }

    @Override
    public void resetStatistics() {
        statistics.reset();
        errors.reset();
    }

    @Override
    public void stop() {
        subscriptions.forEach(Subscription::close);
        logs.stop();
        hotKeys.stop();
        statistics.discard();
        pause.unpause();
        monitors.disconnectAll();
        scheduler.close();
        ticker.close();
    }
}
