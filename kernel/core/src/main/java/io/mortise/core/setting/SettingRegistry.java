package io.mortise.core.setting;

import static java.util.Objects.requireNonNull;

import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import io.mortise.api.setting.Settings;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
    private volatile Map<String, Setting<?>> byName = Map.of();

    /** The last value of every setting that has gone, for when its bundle returns. */
    private final Map<String, String> remembered = new HashMap<>();

    public SettingRegistry(KernelSettings kernel, Configuration configuration) {
        this.kernel = kernel;
        this.configuration = configuration;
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
    }

    /** Gives the declared settings the values that the server was started with. */
    public void configure() throws StartupException {
        Map<Setting<?>, String> lines = new HashMap<>();
        for (Directive directive : configuration.directives()) {
            Setting<?> setting = find(directive.name());
            if (setting == null) {
                String hint = Spelling.nearest(directive.name(), byName.keySet())
                        .map(name -> "; did you mean '" + name + "'?")
                        .orElse("");
                throw directive.fault("unknown setting '" + directive.name() + "'" + hint);
            }
            Format.Shape shape = setting.format().shape();
            int count = directive.words().size();
            if (shape == Format.Shape.WORD ? count != 1 : count == 0) {
                throw directive.fault(
                        "'" + setting.name() + "' needs " + (count == 0 ? "a value" : "one value, not " + count));
            }
            String text = String.join(" ", directive.words());
            if (shape == Format.Shape.LINES) {
                text = lines.merge(
                        setting, text, (before, added) -> added.isEmpty() ? "" : (before + " " + added).strip());
            }
            try {
                setting.assign(text);
            } catch (SettingException e) {
                throw directive.fault("bad value " + (setting.isSecret() ? "" : "'" + text + "' ") + "for '"
                        + setting.name() + "': " + e.getMessage());
            }
        }
        logWithoutEffect(configuration.directives().stream().map(directive -> requireNonNull(find(directive.name()))));
    }

    /** Gives the settings of an extension that arrives later the values that their names have, or last had. */
    public synchronized void carryOver(List<Setting<?>> settings) throws StartupException {
        for (Setting<?> setting : settings) {
            Setting<?> present = find(setting.name());
            String text = present != null ? present.text() : remembered.get(setting.name());
            try {
                if (text != null) {
                    setting.assign(text);
                }
            } catch (SettingException e) {
                throw new StartupException("'" + setting.name() + "' cannot keep its value: " + e.getMessage(), e);
            }
        }
    }

    @Override
    public String originOf(Setting<?> setting) {
        return configuration.directives().stream()
                .filter(directive -> setting.equals(find(directive.name())))
                .reduce((earlier, later) -> later)
                .map(Directive::origin)
                .orElse("default settings");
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
            setting.assign(requireNonNull(values.get(setting)));
        });
        if (refusal != null) {
            before.forEach(Setting::assign);
            return refusal;
        }
        List<Setting<?>> changed = before.keySet().stream()
                .filter(setting -> !setting.text().equals(before.get(setting)))
                .toList();
        logWithoutEffect(changed.stream());
        refusal = forEach(changed, Setting::apply);
        if (refusal != null) {
            before.forEach(Setting::assign);
            changed.subList(0, changed.indexOf(refusal.setting())).forEach(Setting::apply);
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

    public ClientSettings clientSettings() {
        return kernel.clients;
    }

    @Override
    public int maxStringLength() {
        return (int) Math.min(kernel.maxBulkLength.get(), KernelSettings.LONGEST_STRING);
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
