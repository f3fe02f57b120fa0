package io.mortise.cli.connection;

import io.mortise.client.Reply;
import java.util.LinkedHashMap;
import java.util.Map;

/** The fields of a reply in the form of {@code INFO}, in their order. */
public record InfoFields(Map<String, String> all) {

    public static InfoFields parse(Reply reply) {
        Map<String, String> fields = new LinkedHashMap<>();
        reply.text()
                .lines()
                .map(line -> line.split(":", 2))
                .filter(parts -> parts.length == 2)
                .forEach(parts -> fields.put(parts[0], parts[1]));
        return new InfoFields(fields);
    }

    /** The field's value, or an empty text if there is no such field. */
    public String text(String name) {
        return all.getOrDefault(name, "");
    }

    /** The field's value, or 0 if there is no such field. */
    public long number(String name) {
        return Long.parseLong(all.getOrDefault(name, "0"));
    }

    /** Whether the section {@code server} is that of a Mortise. */
    public boolean isMortise() {
        return all.containsKey("mortise_version");
    }
}
