package io.mortise.cli.check;

import io.mortise.cli.connection.ConnectionSpec;
import io.mortise.cli.connection.InfoFields;
import io.mortise.cli.connection.ServerAddress;
import io.mortise.cli.console.CliException;
import io.mortise.cli.console.Console;
import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Checks one server, or every primary of a cluster, and prints what would not work on Mortise. */
public final class MigrateCheck {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration REPLY_TIMEOUT = Duration.ofMinutes(1);

    private final ConnectionSpec connection;
    private final int sampleSize;
    private final Console console;
    private final Findings findings = new Findings();
    private final List<SourceServer> sources = new ArrayList<>();

    /** @param sampleSize about how many keys to look at in each database of each server */
    public MigrateCheck(ConnectionSpec target, int sampleSize, Console console) {
        this.connection = new ConnectionSpec(
                target.connector().withDefaultTimeout(CONNECT_TIMEOUT), target.endpoint(), target.login(), 0, false);
        this.sampleSize = sampleSize;
        this.console = console;
    }

    /** Returns whether everything could be checked, and would work. */
    public boolean run(ServerAddress.Tcp address) {
        try (RespClient entry = connection.at(address).open(console, REPLY_TIMEOUT)) {
            SourceServer first = new SourceServer(entry);
            InfoFields server = first.info("server");
            boolean clustered = first.info("cluster").number("cluster_enabled") == 1;
            console.printLine("Checking " + product(server) + " at " + address + ", which has been up for "
                    + Duration.ofSeconds(server.number("uptime_in_seconds")).toHours() + " hour(s).");
            for (ServerAddress.Tcp node : clustered ? primaries(first, address) : List.of(address)) {
                sources.add(new SourceServer(connection.at(node).open(console, REPLY_TIMEOUT)));
            }
            try (ScratchServer scratch = new ScratchServer(console.exitActions());
                    RespClient mortise = scratch.connect()) {
                check(scratch, mortise, clustered);
            }
            return findings.print(console);
        } catch (IOException e) {
            throw new CliException("Cannot start a scratch server for the check", e);
        } finally {
            sources.forEach(source -> source.client().close());
        }
    }

    /** The settings come last, since they could change what the scratch server accepts. */
    private void check(ScratchServer scratch, RespClient mortise, boolean clustered) {
        CommandCheck commands = new CommandCheck(mortise, findings);
        KeyCheck keys = new KeyCheck(mortise, findings, sampleSize);
        SettingsCheck settings = new SettingsCheck(mortise, scratch, findings);
        findings.attempt("Commands", () -> commands.checkCommands(sources));
        onEach("The live move", source -> commands.checkLiveMove(source, clustered));
        onEach("Modules", commands::checkModules);
        onEach("Keys", keys::sample);
        console.printLine("Keys sampled on " + sources.size() + " server(s): " + keys.conclude(scratch) + ".");
        onEach("Functions", settings::checkFunctions);
        onEach("Access rules", settings::checkUsers);
        onEach("Settings", settings::checkSettings);
    }

    private void onEach(String topic, Consumer<SourceServer> part) {
        sources.forEach(source -> findings.attempt(topic, () -> part.accept(source)));
    }

    private static List<ServerAddress.Tcp> primaries(SourceServer node, ServerAddress.Tcp address) {
        List<ServerAddress.Tcp> found = node.ask("CLUSTER", "SLOTS").elements().stream()
                .map(range -> range.elements().get(2).elements())
                .map(primary -> new ServerAddress.Tcp(
                                primary.get(0) instanceof Reply.Scalar host ? host.text() : "",
                                (int) primary.get(1).integer())
                        .orOnHostOf(address))
                .distinct()
                .toList();
        return found.isEmpty() ? List.of(address) : found;
    }

    private static String product(InfoFields server) {
        if (server.isMortise()) {
            return "Mortise " + server.text("mortise_version");
        }
        return server.text("valkey_version").isEmpty()
                ? "Redis " + server.text("redis_version")
                : "Valkey " + server.text("valkey_version");
    }
}
