package io.mortise.pubsub;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.Subscription;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import io.mortise.spi.routing.Routing;
import io.mortise.spi.session.SystemSession;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Publishes the pub/sub commands, and listens to keys for as long as their events are wanted. */
@Component(service = Extension.class)
public final class PubSubExtension implements SystemExtension {

    static final Family FAMILY = Family.of("pubsub");

    private final Broker broker = new Broker();
    private final Setting<KeyspaceEventFlags> events = Setting.of(
                    "notify-keyspace-events", Format.of(KeyspaceEventFlags::parse, KeyspaceEventFlags::text), "")
            .summary("The classes of keyspace event to publish, and the channels for them, a letter for each.")
            .onChange(this::notifyOf);

    private @Nullable SystemServer server;
    private Subscription sessionSubscription = () -> {};
    private Subscription shardSubscription = () -> {};
    private Subscription notifications = () -> {};

    @Override
    public List<Command> commands() {
        return Stream.of(new SubscribeCommands(broker).commands(), new PublishCommands(broker).commands())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(events);
    }

    @Override
    public void start(SystemServer started) {
        server = started;
        sessionSubscription = started.sessions().listen(broker);
        notifyOf(events.get());
        Routing routing = started.routing();
        if (routing != null) {
            shardSubscription = routing.onRoutingChanged(() -> broker.keepShardChannels(
                    started.sessions(), channel -> routing.router().hasChannels(started.slotOf(channel))));
        }
    }

    @Override
    public void report(Report report) {
        report.add("clients", "pubsub_clients", broker.subscribers().size());
        report.add("stats", "pubsub_channels", broker.topicCount(TopicKind.CHANNEL));
        report.add("stats", "pubsub_patterns", broker.topicCount(TopicKind.PATTERN));
        report.add("stats", "pubsubshard_channels", broker.topicCount(TopicKind.SHARD_CHANNEL));
    }

    /** Subscribers are disconnected, so that they subscribe anew rather than wait in vain. */
    @Override
    public void stop() {
        notifications.close();
        sessionSubscription.close();
        shardSubscription.close();
        broker.subscribers().forEach(SystemSession::close);
    }

    private void notifyOf(KeyspaceEventFlags selection) {
        SystemServer running = requireNonNull(server);
        notifications.close();
        notifications = selection.selectsAnything()
                ? running.listen(new KeyspaceNotifier(selection, broker, running.sessions()))
                : () -> {};
    }
}
