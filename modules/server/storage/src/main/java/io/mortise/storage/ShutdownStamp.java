package io.mortise.storage;

import io.mortise.api.bytes.Bytes;
import io.mortise.spi.storage.NamedState;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.zip.CRC32C;

/**
 * Describes the stores that a clean shutdown kept. It is stored as a properties file.
 *
 * @param seed the seed of the key hash with which the stores were written
 * @param saved whether the RDB file or the AOF holds exactly the stores' data; if not, the stores hold the only copy
 * @param persistence the {@linkplain #fingerprint fingerprint} of the RDB file and the AOF
 * @param files the fingerprint of the stores' own files
 * @param stores the stores, by database. A database that was not on a persistent engine has none.
 * @param states the entries of the named states, such as the function libraries
 */
record ShutdownStamp(
        long seed,
        boolean saved,
        String persistence,
        String files,
        Map<Integer, KeptStore> stores,
        Map<String, Map<String, Bytes>> states) {

    private static final String FORMAT = "mortise-stamp-1";
    private static final String STORE = "database.";
    private static final String LIBRARY = "library.";

    /** Followed by the state's name, URL-encoded, a slash, and the entry's name. */
    private static final String STATE = "state.";

    private static final int SAMPLE = 4096;

    /** Reads a stamp, or throws {@link IllegalArgumentException} if it is damaged or of another version. */
    static ShutdownStamp decode(byte[] content) throws IOException {
        Properties fields = new Properties();
        fields.load(new ByteArrayInputStream(content));
        if (!FORMAT.equals(fields.getProperty("format"))) {
            throw new IllegalArgumentException("its format is not " + FORMAT);
        }
        Map<Integer, KeptStore> stores = new TreeMap<>();
        Map<String, Map<String, Bytes>> states = new TreeMap<>();
        for (String name : fields.stringPropertyNames()) {
            String value = fields.getProperty(name);
            if (name.startsWith(STORE)) {
                stores.put(Integer.parseUnsignedInt(name.substring(STORE.length())), KeptStore.parse(value));
            } else if (name.startsWith(LIBRARY)) {
                addEntry(states, NamedState.FUNCTION_LIBRARIES, name.substring(LIBRARY.length()), value);
            } else if (name.startsWith(STATE) && name.contains("/")) {
                String[] parts = name.substring(STATE.length()).split("/", 2);
                addEntry(states, URLDecoder.decode(parts[0], StandardCharsets.UTF_8), parts[1], value);
            }
        }
        ShutdownStamp stamp = new ShutdownStamp(
                Long.parseLong(fields.getProperty("seed", "")),
                Boolean.parseBoolean(fields.getProperty("saved")),
                fields.getProperty("archive", ""),
                fields.getProperty("files", ""),
                stores,
                states);
        if (!checksum(stamp.fields()).equals(fields.getProperty("checksum"))) {
            throw new IllegalArgumentException("its checksum is wrong");
        }
        return stamp;
    }

    byte[] encode() throws IOException {
        Properties fields = new Properties();
        fields.putAll(fields());
        fields.put("checksum", checksum(fields()));
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        fields.store(content, "Written by a clean shutdown. Do not edit.");
        return content.toByteArray();
    }

    /** The stamp for the same stores, once they have been opened and kept again. */
    ShutdownStamp renewed(Path parent) throws IOException {
        return new ShutdownStamp(seed, saved, persistence, fingerprint(folders(parent, stores), saved), stores, states);
    }

    /** The folders of the stores that are not empty. */
    static List<Path> folders(Path parent, Map<Integer, KeptStore> stores) {
        return stores.values().stream()
                .filter(KeptStore::hasData)
                .map(kept -> parent.resolve(kept.folder()))
                .toList();
    }

    /**
     * Detects changes to files without reading them whole, from each one's name, size, and first and
     * last bytes. An RDB file ends in its checksum, and an AOF in that of its last write.
     *
     * @param strict whether the files' times count too. They do not survive a plain copy of the folder, so they count
     *     only where a false alarm costs no more than loading.
     */
    static String fingerprint(List<Path> roots, boolean strict) throws IOException {
        List<String> parts = new ArrayList<>();
        for (Path file : StoresFolder.allWithin(roots)) {
            if (Files.isRegularFile(file)) {
                parts.add(file.getFileName() + " " + sample(file)
                        + (strict ? " " + Files.getLastModifiedTime(file) : ""));
            }
        }
        return String.join("; ", parts);
    }

    private static String sample(Path file) throws IOException {
        try (RandomAccessFile content = new RandomAccessFile(file.toFile(), "r")) {
            byte[] sample = new byte[(int) Math.min(SAMPLE, content.length())];
            CRC32C checksum = new CRC32C();
            for (long offset : new long[] {0, content.length() - sample.length}) {
                content.seek(offset);
                content.readFully(sample);
                checksum.update(sample);
            }
            return content.length() + " " + Long.toHexString(checksum.getValue());
        }
    }

    private Map<String, String> fields() {
        Map<String, String> fields = new TreeMap<>(Map.of(
                "format",
                FORMAT,
                "seed",
                String.valueOf(seed),
                "saved",
                String.valueOf(saved),
                "archive",
                persistence,
                "files",
                files));
        stores.forEach((database, kept) -> fields.put(STORE + database, kept.engine() + "/" + kept.folder()));
        states.forEach((state, entries) -> {
            String prefix = state.equals(NamedState.FUNCTION_LIBRARIES)
                    ? LIBRARY
                    : STATE + URLEncoder.encode(state, StandardCharsets.UTF_8) + "/";
            entries.forEach((entry, value) ->
                    fields.put(prefix + entry, Base64.getEncoder().encodeToString(value.toArray())));
        });
        return fields;
    }

    private static void addEntry(Map<String, Map<String, Bytes>> states, String state, String entry, String base64) {
        states.computeIfAbsent(state, absent -> new TreeMap<>())
                .put(entry, Bytes.wrap(Base64.getDecoder().decode(base64)));
    }

    private static String checksum(Map<String, String> fields) {
        CRC32C checksum = new CRC32C();
        checksum.update(fields.toString().getBytes(StandardCharsets.UTF_8));
        return Long.toHexString(checksum.getValue());
    }

    /** One store: its engine, and the name of its folder, or no name if it is empty. */
    record KeptStore(String engine, String folder) {

        static KeptStore parse(String text) {
            int slash = text.indexOf('/');
            if (slash < 0) {
                throw new IllegalArgumentException("it names a store without an engine");
            }
            return new KeptStore(text.substring(0, slash), text.substring(slash + 1));
        }

        boolean hasData() {
            return !folder.isEmpty();
        }
    }
}
