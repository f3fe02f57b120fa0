package io.mortise.persistence.aof;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.bytes.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The list of the files that make up an AOF, in the order in which they are loaded: at most one base file,
 * then the incremental files. Replacing it is the one step that commits a rewrite.
 *
 * @param checkpoint the {@link CheckpointFolder} with the databases that the base file leaves out, or null. Its type in
 *     the file is {@code c}, which Redis refuses, so that it never loads the rest as if it were all the data.
 * @param note the fields of a comment that Mortise keeps in it, and that Redis drops; none if there is no such comment
 */
public record Manifest(List<Part> parts, @Nullable Part checkpoint, List<String> note) {
    private static final String NOTE = "# mortise ";
    private static final int MAX_SIZE = 16 << 20;

    public Manifest {
        parts = List.copyOf(parts);
        note = List.copyOf(note);
    }

    /** Reads a manifest. Files that Redis has marked as history are left out. */
    public static Manifest read(Path file) throws IOException {
        if (Files.size(file) > MAX_SIZE) {
            throw new DamageException(file, MAX_SIZE, "it is too long for a manifest");
        }
        Bytes text = Bytes.wrap(Files.readAllBytes(file));
        List<Part> parts = new ArrayList<>();
        List<String> note = List.of();
        List<Part> checkpoints = new ArrayList<>();
        for (int start = 0, end; start < text.length(); start = end + 1) {
            end = text.indexOf('\n', start);
            if (end < 0) {
                throw new DamageException(file, start, "the last line is cut short");
            }
            Bytes line = text.slice(start, end);
            if (line.startsWith(Bytes.of(NOTE))) {
                note = List.of(line.toString().substring(NOTE.length()).split(" "));
            } else if (!line.startsWith(Bytes.of("#"))) {
                add(fields(line), parts, checkpoints, new Place(file, start));
            }
        }
        if (parts.isEmpty()) {
            throw new DamageException(file, 0, "it lists no file");
        }
        return new Manifest(parts, checkpoints.isEmpty() ? null : checkpoints.get(0), note);
    }

    /** Whether the name is that of a file or folder directly within another. */
    public static boolean isPlainName(String name) {
        return !List.of("", ".", "..").contains(name)
                && name.chars().noneMatch(character -> character == '/' || character == '\\' || character < ' ');
    }

    /** This manifest with one more file at its end. */
    public Manifest plus(Part increment) {
        return new Manifest(Stream.concat(parts.stream(), Stream.of(increment)).toList(), checkpoint, note);
    }

    /** The files and the checkpoint folder. */
    public List<Part> entries() {
        return Stream.concat(Stream.ofNullable(checkpoint), parts.stream()).toList();
    }

    public Part last() {
        return parts.get(parts.size() - 1);
    }

    /** The content of its file. */
    public byte[] encode() {
        StringBuilder text = new StringBuilder(note.isEmpty() ? "" : NOTE + String.join(" ", note) + "\n");
        for (Part part : entries()) {
            String name = part.name.matches("[^ \"']+") ? part.name : '"' + part.name.replace("\"", "\\\"") + '"';
            String type = part.equals(checkpoint) ? "c" : part.isBase ? "b" : "i";
            text.append("file " + name + " seq " + part.sequence + " type " + type + "\n");
        }
        return text.toString().getBytes(UTF_8);
    }

    private static Map<String, Bytes> fields(Bytes line) {
        List<Bytes> words = Words.split(line);
        Map<String, Bytes> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (int index = 0; words != null && words.size() % 2 == 0 && index < words.size(); index += 2) {
            fields.put(words.get(index).toString(), words.get(index + 1));
        }
        return fields;
    }

    private static void add(Map<String, Bytes> fields, List<Part> parts, List<Part> checkpoints, Place place)
            throws DamageException {
        String name = fields.getOrDefault("file", Bytes.EMPTY).toString();
        long sequence = Numbers.parseOr(fields.getOrDefault("seq", Bytes.EMPTY), 0);
        String type = fields.getOrDefault("type", Bytes.EMPTY).toString();
        place.require(
                isPlainName(name) && sequence > 0 && List.of("b", "c", "i", "h").contains(type),
                "the line is not 'file <name> seq <number> type <b|c|i|h>'");
        if (type.equals("b")) {
            place.require(parts.isEmpty() || !parts.get(0).isBase, "it lists a second base");
            parts.add(0, new Part(name, sequence, true));
        } else if (type.equals("c")) {
            place.require(checkpoints.isEmpty(), "it lists a second checkpoint");
            checkpoints.add(new Part(name, sequence, false));
        } else if (type.equals("i")) {
            Part before = parts.isEmpty() ? null : parts.get(parts.size() - 1);
            place.require(before == null || before.isBase || before.sequence < sequence, "the files are out of order");
            parts.add(new Part(name, sequence, false));
        }
    }

    /** One file, in the manifest's folder. */
    public record Part(String name, long sequence, boolean isBase) {}

    private record Place(Path file, int offset) {
        void require(boolean condition, String fault) throws DamageException {
            if (!condition) {
                throw new DamageException(file, offset, fault);
            }
        }
    }
}
