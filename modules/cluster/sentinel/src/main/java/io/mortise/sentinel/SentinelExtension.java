package io.mortise.sentinel;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.command.Command;
import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Setting;
import io.mortise.coordination.Member;
import io.mortise.spi.ServerModeProvider.ServerMode;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the server a sentinel. Only a few other bundles run, and only with the commands that a Redis sentinel has. */
final class SentinelExtension implements SystemExtension, ServerMode {

    private static final Set<String> BUNDLES = Set.of(
            "mortise-resp",
            "mortise-connection",
            "mortise-access",
            "mortise-admin",
            "mortise-pubsub",
            "mortise-monitoring",
            "mortise-metrics",
            "mortise-console");

    private static final Set<String> COMMANDS = Set.of(
            "acl auth client command hello info ping psubscribe publish punsubscribe quit shutdown subscribe unsubscribe"
                    .split(" "));

    private final Setting<List<List<String>>> directives;
    private volatile @Nullable Sentinel sentinel;

    private SentinelExtension(Setting<List<List<String>>> directives) {
        this.directives = directives;
    }

    static ServerMode serverMode(Setting<List<List<String>>> directives) {
        return new SentinelExtension(directives);
    }

    @Override
    public String mode() {
        return "sentinel";
    }

    @Override
    public Map<String, String> defaults() {
        return Map.of("port", "26379", "io-threads", "1");
    }

    @Override
    public Extension extension() {
        return this;
    }

    @Override
    public boolean runs(String bundle) {
        return BUNDLES.contains(bundle);
    }

    @Override
    public boolean serves(Command command) {
        return COMMANDS.contains(command.name().split("\\|")[0]);
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(directives);
    }

    @Override
    public List<Command> commands() {
        return Stream.of(
                        new SentinelQueryCommands(this::sentinel).commands(),
                        new SentinelAdminCommands(this::sentinel).commands())
                .flatMap(List::stream)
                .toList();
    }

    private Sentinel sentinel() {
        return requireNonNull(sentinel);
    }

    @Override
    public void start(SystemServer server) throws StartupException {
        sentinel = Sentinel.open(server, directives);
    }

    @Override
    public void ready() {
        sentinel().start();
    }

    @Override
    public void report(Report report) {
        report.add("server", "redis_mode", mode());
        SentinelFields.report(sentinel(), report);
    }

    /** A sentinel is ready once another could be stopped without harm, so that a rolling restart can go by the probe. */
    @Override
    public @Nullable String notReadyReason() {
        Member member = sentinel().group.member();
        if (member.group() == null) {
            return "this sentinel is in no group yet";
        }
        return member.hasSettled() ? null : "the sentinels' voters have not settled since this one started or joined";
    }

    @Override
    public CompletableFuture<?> drain() {
        return sentinel().group.member().handOver();
    }

    @Override
    public void stop() {
        sentinel().close();
    }
}
