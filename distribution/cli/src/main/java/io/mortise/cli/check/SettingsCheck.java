package io.mortise.cli.check;

import static java.util.stream.Collectors.joining;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Has Mortise take a server's settings, access rules and functions. It never prints a setting's value. */
record SettingsCheck(RespClient mortise, ScratchServer scratch, Findings findings) {

    /** These would make the scratch server listen, connect, write files or lock this program out. They depend on the host. */
    private static final Pattern NOT_TRIED = Pattern.compile(
            "(.*-)?port|bind.*|tls-(?!auth-clients-user).*|metrics-.*|unixsocket.*|.*(pass|auth|user)|(replica|slave)of|appendonly|save|maxmemory|maxclients|min-(replicas|slaves)-to-write|storage-.*|loglevel");

    private static final Pattern WITHOUT_EFFECT = Pattern.compile("These settings have no effect in Mortise: (.*)");

    /** Only the settings whose values differ are tried, so those that have no effect are ones that somebody may rely on. */
    void checkSettings(SourceServer source) {
        Map<String, Reply> own = SourceServer.fields(mortise.require("CONFIG", "GET", "*"));
        Set<String> unknown = new TreeSet<>();
        SourceServer.fields(source.ask("CONFIG", "GET", "*")).forEach((name, value) -> {
            if (!own.containsKey(name)) {
                unknown.add(name);
            } else if (!value.equals(own.get(name))
                    && !(value instanceof Reply.Absent)
                    && (!NOT_TRIED.matcher(name).matches() || name.equals("tls-auth-clients-user"))) {
                trySetting(name, value);
            }
        });
        if (!unknown.isEmpty()) {
            findings.note("Mortise does not know these settings, and would not start with them in its config file: "
                    + String.join(", ", unknown) + ".");
        }
        String ignored = WITHOUT_EFFECT
                .matcher(scratch.log())
                .results()
                .map(line -> line.group(1).strip())
                .distinct()
                .sorted()
                .collect(joining(", "));
        if (!ignored.isEmpty()) {
            findings.note("These settings differ from Mortise's defaults, and have no effect there: " + ignored + ".");
        }
    }

    private void trySetting(String name, Reply value) {
        Reply outcome = mortise.call("CONFIG", "SET", name, value.bytes());
        if (outcome.isError() && !outcome.text().matches(".*can't set (immutable|protected) config")) {
            findings.problem("Mortise refuses the value of " + name + ": "
                    + outcome.text().replaceFirst("^.*?\\) - ", ""));
        }
    }

    void checkUsers(SourceServer source) {
        for (Reply line : source.ask("ACL", "LIST").elements()) {
            List<String> words = List.of(line.text().split(" "));
            // Under another name, so that the rules of the user "default" do not apply to this connection.
            Reply outcome = mortise.call("ACL", "SETUSER", "checked", "reset", words.subList(2, words.size()));
            if (outcome.isError()) {
                findings.problem("Mortise refuses the access rules of user " + words.get(1) + ": " + outcome.text());
            }
        }
    }

    /** A server before Redis 7 has no functions. */
    void checkFunctions(SourceServer source) {
        if (!(source.ask("COMMAND", "INFO", "function").elements().get(0) instanceof Reply.Absent)) {
            Reply outcome = mortise.call(
                    "FUNCTION", "RESTORE", source.ask("FUNCTION", "DUMP").bytes(), "FLUSH");
            if (outcome.isError()) {
                findings.problem("The function libraries do not load: " + outcome.text());
            }
        }
    }
}
