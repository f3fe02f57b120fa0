package io.mortise.distribution.admin;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@WithServers
class CommandReferenceIT {

    private static final Path REFERENCE = Path.of("../../docs/commands.md");

    private static final String INTRODUCTION = """
            # Commands

            <!-- Generated from the declarations by CommandReferenceIT with -Drecord; see testing.md. -->

            An upper-case word is typed as it stands, in either letter case, and a lower-case word is a value. `[a]` is optional,
            `<a b>` is a group, `|` separates choices, and `...` repeats what it follows. `COMMAND DOCS` gives the same for a running
            server, with its plug-ins' commands.

            """;

    @Test
    void theReferenceSaysWhatTheDeclarationsSay(Servers servers) throws IOException {
        String reference;
        try (RespClient client = servers.mortise().connect()) {
            reference = reference(CommandDocs.all(client));
        }
        if (TestOptions.records()) {
            Files.writeString(REFERENCE, reference);
        }
        assertThat(REFERENCE)
                .as("docs/commands.md, which this test rewrites when it is run with -Drecord")
                .hasContent(reference);
    }

    private static String reference(List<CommandDocs> commands) {
        Map<String, List<CommandDocs>> families = commands.stream()
                .filter(command -> !command.isContainer() || command.name().equals("command"))
                .collect(groupingBy(command -> command.docs().text("group"), TreeMap::new, toList()));
        StringBuilder text = new StringBuilder(INTRODUCTION);
        text.append(families.keySet().stream()
                .map(family -> "[" + heading(family) + "](#" + family + ")")
                .collect(joining(" · ", "", "\n")));
        families.forEach((family, members) -> {
            text.append("\n## " + heading(family) + "\n\n| Command | Arguments | Summary |\n|---|---|---|\n");
            members.forEach(command -> text.append(row(command)));
        });
        return text.toString();
    }

    private static String heading(String family) {
        return family.substring(0, 1).toUpperCase(Locale.ROOT)
                + family.substring(1).replace('-', ' ');
    }

    private static String row(CommandDocs command) {
        String syntax = command.syntax().isEmpty() ? "" : "`" + command.syntax() + "`";
        return Stream.of("`" + command.title() + "`", syntax, command.docs().text("summary"))
                .map(cell -> cell.replace("|", "\\|"))
                .collect(joining(" | ", "| ", " |\n"));
    }
}
