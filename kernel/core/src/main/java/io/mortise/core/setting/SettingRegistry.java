package io.mortise.core.setting;

import static java.util.Objects.requireNonNull;

import io.mortise.api.host.StartupException;
import io.mortise.api.session.Session;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import io.mortise.api.setting.Settings;
import io.mortise.core.bundle.ContextLoader;
import io.mortise.spi.ServerModeProvider.ServerMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The settings of the kernel and of the extensions that are present. */
public final class SettingRegistry implements Settings {

    private static final Logger LOG = LoggerFactory.getLogger(SettingRegistry.class);

    private final KernelSettings kernel;
    private final Configuration configuration;
    private final Object rewriting = new Object();
    private volatile @Nullable ServerMode serverMode;
    private volatile Map<String, Setting<?>> byName = Map.of();

    /** The last value of every setting that has gone, for when its bundle returns. */
    private final Map<String, String> remembered = new HashMap<>();

    /** The names of the settings that the next start may not know. */
    private final Set<String> ofPlugins = ConcurrentHashMap.newKeySet();

    /** The context class loader for the action of each plug-in's setting. */
    private final Map<Setting<?>, ClassLoader> loaders = new ConcurrentHashMap<>();

    public SettingRegistry(KernelSettings kernel, Configuration configuration) {
        this.kernel = kernel;
        this.configuration = configuration;
    }

    public boolean isClustered() {
        return kernel.clustered.get();
    }

    /** Makes these, and the kernel's, the known settings. Of two with one name, the later counts. */
    public synchronized void declare(List<Setting<?>> settings) {
        byName.values().forEach(setting -> remembered.put(setting.name(), setting.text()));
        Map<String, Setting<?>> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Stream.concat(kernel.all().stream(), settings.stream()).forEach(setting -> {
            names.put(setting.name(), setting);
            setting.aliases().forEach(alias -> names.put(alias, setting));
        });
        byName = names;
        loaders.keySet().retainAll(settings);
    }

    /** Has the actions of a plug-in's settings run with that context class loader, for as long as they are declared. */
    public void setContextLoader(List<Setting<?>> settings, @Nullable ClassLoader loader) {
        if (loader != null) {
            settings.forEach(setting -> loaders.put(setting, loader));
        }
    }

    /** Has a rewrite store these so that the server starts without their plug-in. */
    public void markAsOfPlugin(List<Setting<?>> settings) {
        settings.forEach(setting -> ofPlugins.add(setting.name()));
    }

    /** Gives the declared settings the values that the server was started with, or reports every bad line. */
    public void configure() throws StartupException {
        Map<Setting<?>, List<Directive>> given = new LinkedHashMap<>();
        List<String> faults = new ArrayList<>();
        for (Directive directive : configuration.directives()) {
            try {
                configure(directive, given);
            } catch (StartupException e) {
                faults.add(String.valueOf(e.getMessage()));
            }
        }
        StartupException.throwIfAny(faults);
        for (Map.Entry<Setting<?>, List<Directive>> entry : given.entrySet()) {
            if (entry.getKey().format().shape() == Format.Shape.REPEATED) {
                assign(entry.getKey(), entry.getValue());
            }
        }
        logWithoutEffect(given.keySet().stream());
    }

    /** Adds a good line to those given. A bad one is left out, so that it does not spoil the lines that add to it. */
    private void configure(Directive directive, Map<Setting<?>, List<Directive>> given) throws StartupException {
        directive.checkSyntax();
        Setting<?> setting = find(directive.name());
        if (setting == null && directive.mayWait()) {
            LOG.warn(
                    "{}: '{}' has no effect until a plug-in with that setting is loaded",
                    directive.origin(),
                    Spelling.nameIn(directive.name()));
            return;
        }
        if (setting == null) {
            throw unknown(directive);
        }
        directive.checkCount(setting);
        List<Directive> lines = given.computeIfAbsent(setting, absent -> new ArrayList<>());
        if (setting.format().shape() != Format.Shape.REPEATED) {
            assign(setting, Stream.concat(lines.stream(), Stream.of(directive)).toList());
        }
        lines.add(directive);
    }

    /** Shows nothing of a value that has run together with its name. */
    private StartupException unknown(Directive directive) {
        String typed = directive.name();
        String shown = all().stream()
                .filter(setting -> setting.isSecret() && directive.words().isEmpty())
                .map(Setting::name)
                .filter(name -> typed.regionMatches(true, 0, name, 0, name.length()))
                .findFirst()
                .map(name -> name + "...")
                .orElse(Spelling.nameIn(typed));
        String hint = shown.equals(typed)
                ? Spelling.nearest(typed, byName.keySet())
                        .map(name -> "; did you mean '" + name + "'?")
                        .orElse("; if it is a plug-in's, put '" + Directive.PLUGIN_PREFIX
                                + "' before it to start without that")
                : "; write the name, a plain space, and the value";
        return directive.fault("unknown setting '" + shown + "'" + hint);
    }

    /** Gives the settings that were not configured the defaults of another kind of server. */
    public void specialize(ServerMode chosen) throws StartupException {
        if (isClustered()) {
            throw new StartupException(
                    originOf(kernel.clustered) + ": a " + chosen.mode() + " cannot be a cluster node");
        }
        serverMode = chosen;
        chosen.defaults().forEach((name, text) -> {
            Setting<?> setting = find(name);
            if (setting != null && linesOf(setting).isEmpty()) {
                setting.assign(text);
            }
        });
    }

    public @Nullable ServerMode serverMode() {
        return serverMode;
    }

    /** A fault is laid at the last of the lines. */
    private static void assign(Setting<?> setting, List<Directive> lines) throws StartupException {
        String text = Directive.textOf(setting, lines);
        try {
            setting.assign(text);
        } catch (SettingException e) {
            String shown = setting.isSecret() ? "" : "'" + text.strip() + "' ";
            throw lines.get(lines.size() - 1)
                    .fault("bad value " + shown + "for '" + setting.name() + "': " + e.getMessage());
        }
    }

    /** Gives the settings of an extension that arrives later the values that their names have, last had, or wait with. */
    public synchronized void carryOver(List<Setting<?>> settings) throws StartupException {
        for (Setting<?> setting : settings) {
            Setting<?> present = find(setting.name());
            String text = present != null ? present.text() : remembered.get(setting.name());
            if (text == null) {
                assignWaiting(setting);
                continue;
            }
            try {
                setting.assign(text);
            } catch (SettingException e) {
                throw new StartupException("'" + setting.name() + "' cannot keep its value: " + e.getMessage(), e);
            }
        }
    }

    private void assignWaiting(Setting<?> setting) throws StartupException {
        List<Directive> lines = linesOf(setting);
        for (Directive line : lines) {
            line.checkCount(setting);
        }
        if (!lines.isEmpty()) {
            assign(setting, lines);
        }
    }

    @Override
    public boolean isConfigured(Setting<?> setting) {
        return !linesOf(setting).isEmpty();
    }

    @Override
    public String originOf(Setting<?> setting) {
        List<Directive> lines = linesOf(setting);
        return originOf(lines, lines.size() - 1);
    }

    @Override
    public String originOf(Setting<?> setting, int line) {
        return originOf(Directive.sinceCleared(linesOf(setting)), line);
    }

    @Override
    public <T> T afterRestart(Setting<T> setting) {
        List<Directive> flags = linesOf(setting).stream()
                .filter(directive -> directive.origin().equals(CommandLine.ORIGIN))
                .toList();
        return flags.isEmpty() ? setting.get() : setting.format().parse(Directive.textOf(setting, flags));
    }

    private static String originOf(List<Directive> lines, int index) {
        return index >= 0 && index < lines.size() ? lines.get(index).origin() : "default settings";
    }

    private List<Directive> linesOf(Setting<?> setting) {
        return configuration.directives().stream()
                .filter(directive -> Stream.concat(Stream.of(setting.name()), setting.aliases().stream())
                        .anyMatch(directive.name()::equalsIgnoreCase))
                .toList();
    }

    @Override
    public void rewrite() throws IOException {
        Path file = configuration.file();
        if (file == null) {
            throw new IOException("The server is running without a config file");
        }
        synchronized (rewriting) {
            ConfigFile content = ConfigFile.read(file, this::find, this::mayWait);
            try {
                all().forEach(content::update);
            } catch (SettingException unwritable) {
                throw new IOException(unwritable.getMessage(), unwritable);
            }
            content.write();
        }
    }

    /** One that was given without the prefix stays so: its plug-in must not be missing. */
    private boolean mayWait(Setting<?> setting) {
        return ofPlugins.contains(setting.name()) && linesOf(setting).stream().allMatch(Directive::mayWait);
    }

    @Override
    public List<Setting<?>> all() {
        return byName.values().stream()
                .distinct()
                .sorted(Comparator.comparing(Setting::name))
                .toList();
    }

    @Override
    public @Nullable Setting<?> find(String name) {
        return byName.get(name);
    }

    @Override
    public @Nullable Refusal change(Map<Setting<?>, String> values) {
        Map<Setting<?>, String> before = new LinkedHashMap<>();
        values.keySet().forEach(setting -> before.put(setting, setting.text()));
        Refusal refusal = forEach(values.keySet(), setting -> {
            if (setting.isFixed()) {
                throw new SettingException("can't set immutable config");
            }
            String text = requireNonNull(values.get(setting));
            setting.assign(setting.isPartial() ? setting.text() + " " + text : text);
        });
        if (refusal != null) {
            before.forEach(Setting::assign);
            return refusal;
        }
        List<Setting<?>> changed = before.keySet().stream()
                .filter(setting -> setting.isReloading() || !setting.text().equals(before.get(setting)))
                .sorted(Comparator.comparing(Setting::isIrreversible))
                .toList();
        logWithoutEffect(changed.stream());
        refusal = forEach(changed, this::apply);
        if (refusal != null) {
            before.forEach(Setting::assign);
            changed.subList(0, changed.indexOf(refusal.setting())).forEach(this::restore);
        }
        return refusal;
    }

    @Override
    public @Nullable Path file() {
        return configuration.file();
    }

    @Override
    public Path directory() {
        return kernel.directory.get();
    }

    @Override
    public boolean trusts(Session session) {
        return kernel.protectedAccess.get().includes(session);
    }

    @Override
    public boolean hidesUserData() {
        return kernel.hideUserData.get();
    }

    @Override
    public void replaceFile(Path file, byte[] content) throws IOException {
        AtomicFile.replace(Files.exists(file) ? file.toRealPath() : file.toAbsolutePath(), content);
    }

    public Setting<List<List<String>>> renames() {
        return kernel.renames;
    }

    public ClientSettings clientSettings() {
        return kernel.clients;
    }

    @Override
    public int maxStringLength() {
        return (int) Math.min(kernel.maxBulkLength.get(), KernelSettings.LONGEST_STRING);
    }

    private void apply(Setting<?> setting) {
        try (ContextLoader unused = ContextLoader.enter(loaders.get(setting))) {
            setting.apply();
        }
    }

    private void restore(Setting<?> setting) {
        try {
            apply(setting);
        } catch (SettingException e) {
            LOG.error("Could not undo the change of '{}': {}", setting.name(), e.getMessage());
        }
    }

    private static void logWithoutEffect(Stream<? extends Setting<?>> given) {
        List<String> names = given.filter(setting -> !setting.hasEffect())
                .map(Setting::name)
                .distinct()
                .sorted()
                .toList();
        if (!names.isEmpty()) {
            LOG.warn("These settings have no effect in Mortise: {}", String.join(", ", names));
        }
    }

    private static @Nullable Refusal forEach(Collection<Setting<?>> settings, Consumer<Setting<?>> action) {
        for (Setting<?> setting : settings) {
            try {
                action.accept(setting);
            } catch (SettingException e) {
                return new Refusal(setting, e.getMessage());
            }
        }
        return null;
    }
}
