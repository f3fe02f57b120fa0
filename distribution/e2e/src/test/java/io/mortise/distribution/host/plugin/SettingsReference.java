package io.mortise.distribution.host.plugin;

import static java.util.stream.Collectors.joining;

import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.Scope;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Describes the declared settings in Markdown. No command of the server's own shows their summaries. */
final class SettingsReference {

    private static final String LAYOUT = """
            "Start" marks a setting that `CONFIG SET` cannot change, and "protected" one for which it needs
            `enable-protected-configs`.

            | Setting | Default | Meaning | Notes |
            |---|---|---|---|
            %s

            ## Directives without effect

            These tune the C code of Redis or Valkey, a feature that Mortise lacks, or work that it does another way. They are
            accepted, and those that you give are named in one line of the log. `CONFIG GET` shows the value that you gave, or
            else Redis's default.

            %s
            """;

    private SettingsReference() {}

    static Command command() {
        return Family.of("probe")
                .command("PROBE.SETTINGS", "")
                .summary("Returns the reference of the settings.")
                .arity(1)
                .scope(Scope.SERVER)
                .handler(call ->
                        call.reply().bulk(describe(call.server().settings().all())));
    }

    private static String describe(List<Setting<?>> settings) {
        return LAYOUT.formatted(
                settings.stream()
                        .filter(Setting::hasEffect)
                        .map(SettingsReference::row)
                        .collect(joining("\n")),
                settings.stream()
                        .filter(setting -> !setting.hasEffect())
                        .map(SettingsReference::names)
                        .collect(joining(",\n", "", ".")));
    }

    private static String row(Setting<?> setting) {
        String value = setting.defaultText().isEmpty() ? "" : "`" + setting.defaultText() + "`";
        return Stream.of(names(setting), value, setting.summary(), notes(setting))
                .map(cell -> cell.replace("|", "\\|"))
                .collect(joining(" | ", "| ", " |"));
    }

    private static String names(Setting<?> setting) {
        return Stream.concat(Stream.of(setting.name()), setting.aliases().stream())
                .collect(joining("`, `", "`", "`"));
    }

    private static String notes(Setting<?> setting) {
        List<String> notes = new ArrayList<>();
        Format.Shape shape = setting.format().shape();
        if (setting.isFixed() || shape == Format.Shape.REPEATED) {
            notes.add("start");
        } else if (setting.isProtected()) {
            notes.add("protected");
        }
        if (shape == Format.Shape.LINES || shape == Format.Shape.REPEATED) {
            notes.add("lines add up");
        }
        return String.join(", ", notes);
    }
}
