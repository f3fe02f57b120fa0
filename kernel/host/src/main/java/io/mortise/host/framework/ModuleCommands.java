package io.mortise.host.framework;

import static io.mortise.api.command.Flag.ADMIN;
import static io.mortise.api.command.Flag.LOADS_CODE;
import static io.mortise.api.command.Flag.NO_ASYNC_LOADING;
import static io.mortise.api.command.Flag.NO_SCRIPT;

import io.mortise.api.Extension;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Tip;
import io.mortise.spi.Kernel;
import io.mortise.spi.RedisModule;
import io.mortise.spi.SystemServer;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.Version;

/** The {@code MODULE} commands. They are in the host, because only the host may install bundles. */
final class ModuleCommands implements Extension {

    private static final String LOAD_ERROR = "ERR Error loading the extension: ";
    private static final Pattern UPLOAD_NAME = Pattern.compile("[\\w.+-]{1,200}\\.jar");

    private final FelixContainer container;
    private final PluginManager plugins;

    ModuleCommands(FelixContainer container, PluginManager plugins) {
        this.container = container;
        this.plugins = plugins;
    }

    @Override
    public List<Command> commands() {
        return List.of(
                Family.SERVER
                        .command("MODULE LIST", "")
                        .summary("Lists the bundles, with their versions and states.")
                        .arity(2)
                        .flags(ADMIN, NO_SCRIPT)
                        .tips(Tip.UNORDERED)
                        .handler(this::list),
                Family.SERVER
                        .command("MODULE REFUSALS", "")
                        .summary("Lists the jars that were refused, each with the reason.")
                        .arity(2)
                        .flags(ADMIN, NO_SCRIPT)
                        .handler(this::listRefusals),
                Family.SERVER
                        .command("MODULE LOAD", "path [CONTENT jar]")
                        .summary("Loads or upgrades a plug-in from a file or from the request, until the server stops.")
                        .arity(-3)
                        .flags(ADMIN, NO_SCRIPT, NO_ASYNC_LOADING, LOADS_CODE)
                        .handler(this::load),
                Family.SERVER
                        .command("MODULE UNLOAD", "name")
                        .summary("Unloads a plug-in. Its keys stay.")
                        .arity(3)
                        .flags(ADMIN, NO_SCRIPT, NO_ASYNC_LOADING, LOADS_CODE)
                        .handler(this::unload));
    }

    private void list(Call call) {
        List<Bundle> bundles = Stream.of(container.context().getBundles())
                .filter(bundle ->
                        bundle.getBundleId() != Constants.SYSTEM_BUNDLE_ID && bundle.getSymbolicName() != null)
                .toList();
        call.reply().array(bundles.size());
        bundles.forEach(bundle -> describe(bundle, moduleOf(bundle, call), call.reply()));
    }

    private static Optional<RedisModule> moduleOf(Bundle bundle, Call call) {
        return SystemServer.of(call).modules().stream()
                .filter(module -> module.bundleName().equals(bundle.getSymbolicName()))
                .findFirst();
    }

    /** Clients read the first two fields, and expect a number as the second. */
    private static void describe(Bundle bundle, Optional<RedisModule> module, Reply reply) {
        Version version = bundle.getVersion();
        reply.map(6);
        reply.bulk("name");
        reply.bulk(module.map(RedisModule::name).orElse(bundle.getSymbolicName()));
        reply.bulk("ver");
        reply.integer(
                module.isPresent()
                        ? module.get().version()
                        : version.getMajor() * 10_000L + version.getMinor() * 100L + version.getMicro());
        reply.bulk("version");
        reply.bulk(version.toString());
        reply.bulk("state");
        reply.bulk(state(bundle));
        reply.bulk("origin");
        reply.bulk(bundle.getLocation().startsWith(Kernel.PLUGIN_LOCATION) ? "plugin" : "shipped");
        reply.bulk("bundle");
        reply.bulk(bundle.getSymbolicName());
    }

    private static String state(Bundle bundle) {
        return switch (bundle.getState()) {
            case Bundle.INSTALLED -> "installed";
            case Bundle.RESOLVED -> "resolved";
            case Bundle.STARTING -> "starting";
            case Bundle.ACTIVE -> "active";
            case Bundle.STOPPING -> "stopping";
            default -> "uninstalled";
        };
    }

    private void listRefusals(Call call) {
        Map<Path, String> refusals = plugins.refusals();
        call.reply().map(refusals.size());
        refusals.forEach((jar, reason) -> {
            call.reply().bulk(jar.toString());
            call.reply().bulk(reason);
        });
    }

    private void load(Call call) {
        if (call.count() == 5 && call.is(3, "CONTENT")) {
            upload(call);
            return;
        }
        if (call.count() > 3) {
            throw new CommandException("ERR a plug-in takes no arguments; use CONFIG SET for its settings");
        }
        Path jar;
        try {
            jar = Path.of(call.bytes(2).toString()).toAbsolutePath().normalize();
        } catch (InvalidPathException e) {
            throw new CommandException("ERR invalid path: " + e.getReason());
        }
        change(call, LOAD_ERROR, () -> plugins.loadNow(jar));
    }

    private void upload(Call call) {
        String name = call.bytes(2).toString();
        if (!UPLOAD_NAME.matcher(name).matches()) {
            throw new CommandException("ERR with CONTENT, the path must be a file name that ends in .jar, and has"
                    + " only letters, digits and the characters . _ + -");
        }
        Path jar = container.cache().path().resolve("uploads").resolve(name);
        byte[] content = call.bytes(4).toArray();
        change(call, LOAD_ERROR, () -> plugins.writeAndLoad(jar, content));
    }

    private void unload(Call call) {
        String given = call.bytes(2).toString();
        String name = SystemServer.of(call).modules().stream()
                .filter(module -> module.name().equals(given))
                .map(RedisModule::bundleName)
                .findFirst()
                .orElse(given);
        change(call, "ERR Error unloading module: ", () -> plugins.unloadNow(name));
    }

    /**
     * Applies the change on another thread, and replies later. The kernel replaces its command table only while no
     * command runs, so this handler has to return first.
     */
    private static void change(Call call, String errorPrefix, Change change) {
        if (!call.canBlock()) {
            throw new CommandException("ERR Command not allowed inside a transaction");
        }
        call.replyLater(CompletableFuture.supplyAsync(
                () -> outcome(change, errorPrefix), task -> new Thread(task, "mortise-module").start()));
    }

    private static Consumer<Reply> outcome(Change change, String errorPrefix) {
        try {
            change.apply();
            return Reply::ok;
        } catch (PluginRefusedException refusal) {
            return reply -> reply.error(errorPrefix + refusal.getMessage());
        }
    }

    private interface Change {
        void apply() throws PluginRefusedException;
    }
}
