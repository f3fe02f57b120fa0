package io.mortise.cli.check;

import static java.util.stream.Collectors.joining;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes a sample of a server's keys, and has Mortise load a few of each type. */
final class KeyCheck {
    private static final int PAGE_SIZE = 200;
    private static final int RESTORED_PER_TYPE = 20;

    /** A larger key is not dumped, because that would hold up the server's clients. */
    private static final long MAX_KEY_BYTES = 1 << 20;

    private static final Pattern UNCLAIMED_TYPE = Pattern.compile("No bundle can read the type (\\S+)\\. ");
    private static final Pattern DATABASE = Pattern.compile("db(\\d+)");

    private final RespClient mortise;
    private final Findings findings;
    private final int sampleSize;
    private final Map<String, TypeSample> types = new TreeMap<>();

    KeyCheck(RespClient mortise, Findings findings, int sampleSize) {
        this.mortise = mortise;
        this.findings = findings;
        this.sampleSize = sampleSize;
    }

    /** {@code SCAN} goes by the hashes of the names, so its first keys are a fair sample. */
    void sample(SourceServer source) {
        for (String field : source.info("keyspace").all().keySet()) {
            Matcher database = DATABASE.matcher(field);
            if (database.matches()) {
                source.ask("SELECT", database.group(1));
                sampleDatabase(source);
            }
        }
    }

    private void sampleDatabase(SourceServer source) {
        String cursor = "0";
        int seen = 0;
        do {
            List<Reply> page = source.ask("SCAN", cursor, "COUNT", PAGE_SIZE).elements();
            cursor = page.get(0).text();
            List<ByteString> keys = page.get(1).leaves();
            List<Reply> typeNames = source.client()
                    .pipeline(keys.stream().map(key -> Request.of("TYPE", key)).toList());
            for (int index = 0; index < keys.size(); index++) {
                examine(source, keys.get(index), typeNames.get(index));
            }
            seen += keys.size();
        } while (!cursor.equals("0") && seen < sampleSize);
    }

    private void examine(SourceServer source, ByteString key, Reply typeName) {
        if (typeName.isError()) {
            throw new SourceServer.RefusedException("TYPE", typeName);
        }
        if (typeName.text().equals("none")) {
            return;
        }
        TypeSample type = types.computeIfAbsent(typeName.text(), name -> new TypeSample(key));
        type.seen++;
        if (type.restored < RESTORED_PER_TYPE && isSmall(source, key)) {
            Reply payload = source.ask("DUMP", key);
            if (!(payload instanceof Reply.Absent)) {
                restore(key, typeName.text(), payload.bytes(), type);
            }
        }
    }

    private static boolean isSmall(SourceServer source, ByteString key) {
        return source.ask("MEMORY", "USAGE", key) instanceof Reply.Scalar bytes && bytes.integer() <= MAX_KEY_BYTES;
    }

    private void restore(ByteString key, String typeName, ByteString payload, TypeSample type) {
        Reply outcome = mortise.call("RESTORE", typeName, 0, payload, "REPLACE");
        type.restored++;
        if (outcome.isError()) {
            findings.problem("The key " + key + " of type " + typeName + " does not load: " + outcome.text());
            type.restored = RESTORED_PER_TYPE;
        }
    }

    /** Adds what the samples of all nodes show, and returns a summary such as {@code 90 string, 10 hash}. */
    String conclude(ScratchServer scratch) {
        // The scratch server has one key of each type. When it loads a file, it logs the types that it only keeps.
        mortise.require("DEBUG", "RELOAD");
        List<String> unclaimed = UNCLAIMED_TYPE
                .matcher(scratch.log())
                .results()
                .map(line -> line.group(1))
                .toList();
        types.forEach((name, type) -> {
            if (unclaimed.contains(name)) {
                findings.problem("Mortise has no commands for the type " + name + " of " + type.seen
                        + " sampled key(s), such as " + type.example + ". It would only keep and save such keys.");
            } else if (type.restored == 0) {
                findings.note("No key of type " + name + " was tried, because those in the sample are large.");
            }
        });
        return types.isEmpty()
                ? "none"
                : types.entrySet().stream()
                        .map(type -> type.getValue().seen + " " + type.getKey())
                        .collect(joining(", "));
    }

    private static final class TypeSample {
        final ByteString example;
        int seen;
        int restored;

        TypeSample(ByteString example) {
            this.example = example;
        }
    }
}
