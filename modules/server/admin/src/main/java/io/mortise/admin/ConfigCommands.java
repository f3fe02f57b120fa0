package io.mortise.admin;

import static io.mortise.api.command.Family.SERVER;
import static io.mortise.api.command.Flag.ADMIN;
import static io.mortise.api.command.Flag.LOADING;
import static io.mortise.api.command.Flag.LONG_RUNNING;
import static io.mortise.api.command.Flag.NO_SCRIPT;
import static io.mortise.api.command.Flag.STALE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Glob;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Tip;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import io.mortise.api.setting.Settings;
import io.mortise.spi.session.SystemSession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code CONFIG}: reads and changes the settings of the kernel and of every bundle. */
final class ConfigCommands {

    private static final Logger LOG = LoggerFactory.getLogger(ConfigCommands.class);

    private ConfigCommands() {}

    static List<Command> commands() {
        return List.of(GET, SET, REWRITE);
    }

    private static final Command GET = SERVER.command("CONFIG GET", "parameter...")
            .summary("Returns the settings whose names or aliases match any of the patterns.")
            .arity(-3)
            .flags(ADMIN, NO_SCRIPT, LOADING, STALE)
            .scope(Scope.SERVER)
            .handler(ConfigCommands::get);

    private static void get(Call call) {
        Map<String, Setting<?>> found = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (int position = 2; position < call.count(); position++) {
            collect(call.server().settings(), call.bytes(position), found);
        }
        call.reply().map(found.size());
        found.forEach((name, setting) -> {
            call.reply().bulk(name);
            call.reply().bulk(setting.text());
        });
    }

    /** A name that is not a pattern is returned as it was typed, so that the client finds it in the reply. */
    private static void collect(Settings settings, Bytes pattern, Map<String, Setting<?>> found) {
        if ("*?[".chars().allMatch(wildcard -> pattern.indexOf(wildcard, 0) < 0)) {
            Setting<?> setting = find(settings, pattern.toString());
            if (setting != null) {
                found.putIfAbsent(pattern.toString(), setting);
            }
            return;
        }
        for (Setting<?> setting :
                settings.all().stream().filter(ConfigCommands::isShown).toList()) {
            Stream.concat(Stream.of(setting.name()), setting.aliases().stream())
                    .filter(name -> Glob.matchesIgnoringCase(pattern, Bytes.of(name)))
                    .forEach(name -> found.putIfAbsent(name, setting));
        }
    }

    private static @Nullable Setting<?> find(Settings settings, String name) {
        Setting<?> setting = settings.find(name);
        return setting != null && isShown(setting) ? setting : null;
    }

    private static boolean isShown(Setting<?> setting) {
        return setting.format().shape() != Format.Shape.REPEATED;
    }

    private static final Command SET = SERVER.command("CONFIG SET", "<parameter value>...")
            .summary("Changes settings, all or none.")
            .arity(-4)
            .flags(ADMIN, NO_SCRIPT, LOADING, STALE)
            .scope(Scope.SERVER)
            .secrets(ConfigCommands::isSecret)
            .tips(Tip.ALL_NODES, Tip.ALL_SUCCEEDED)
            .handler(ConfigCommands::set);

    /** Values of secret settings are hidden. So are those of unknown settings, which may be misspelt secret ones. */
    private static boolean isSecret(Call call, int position) {
        if (position < 3 || position % 2 == 0) {
            return false;
        }
        Setting<?> setting =
                call.server().settings().find(call.bytes(position - 1).toString());
        return setting == null || setting.isSecret();
    }

    private static void set(Call call) {
        Map<Setting<?>, String> values = new LinkedHashMap<>();
        for (Change change : changes(call)) {
            change.checkValue();
            values.put(change.setting(), change.value().toString());
        }
        Settings.Refusal refusal = call.server().settings().change(values);
        if (refusal != null) {
            throw failed(refusal.setting().name(), refusal.reason());
        }
        call.reply().ok();
    }

    /** Checks all names first, because an error in a name is reported before any error in a value. */
    private static List<Change> changes(Call call) {
        if (call.count() % 2 != 0) {
            throw CommandException.syntax();
        }
        List<Change> changes = new ArrayList<>();
        for (int position = 2; position < call.count(); position += 2) {
            String typed = call.bytes(position).toString();
            String name = typed.toLowerCase(Locale.ROOT);
            Setting<?> setting = find(call.server().settings(), name);
            if (setting == null) {
                throw new CommandException(
                        "ERR Unknown option or number of arguments for CONFIG SET - '" + typed + "'");
            }
            if (setting.isProtected() && !call.server().settings().trusts(SystemSession.of(call))) {
                throw failed(typed, "can't set protected config");
            }
            if (setting.isFixed()) {
                throw failed(typed, "can't set immutable config");
            }
            if (changes.stream().anyMatch(earlier -> earlier.name().equals(name))) {
                throw failed(typed, "duplicate parameter");
            }
            changes.add(new Change(name, setting, call.bytes(position + 1)));
        }
        return changes;
    }

    private static CommandException failed(String name, String reason) {
        return new CommandException("ERR CONFIG SET failed (possibly related to argument '" + name + "') - " + reason);
    }

    private static final Command REWRITE = SERVER.command("CONFIG REWRITE", "")
            .summary("Stores the current settings in the config file, and keeps its comments.")
            .arity(2)
            .flags(ADMIN, NO_SCRIPT, LOADING, STALE, LONG_RUNNING)
            .tips(Tip.ALL_NODES, Tip.ALL_SUCCEEDED)
            .scope(Scope.SERVER)
            .handler(ConfigCommands::rewrite);

    private static void rewrite(Call call) {
        Settings settings = call.server().settings();
        if (settings.file() == null) {
            throw new CommandException("ERR The server is running without a config file");
        }
        try {
            settings.rewrite();
        } catch (IOException e) {
            LOG.warn("CONFIG REWRITE failed: {}", e.getMessage());
            throw new CommandException("ERR Rewriting config file: " + e.getMessage());
        }
        LOG.info("CONFIG REWRITE has brought {} up to date", settings.file());
        call.reply().ok();
    }

    /** One pair of the request, under the name or alias that the client used. */
    private record Change(String name, Setting<?> setting, Bytes value) {

        void checkValue() {
            if (!value.isUtf8()) {
                throw failed(name, "argument must be UTF-8 text");
            }
            try {
                setting.format().parse(value.toString());
            } catch (SettingException refused) {
                throw failed(name, refused.getMessage());
            }
        }
    }
}
