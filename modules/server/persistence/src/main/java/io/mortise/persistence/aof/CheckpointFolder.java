package io.mortise.persistence.aof;

import io.mortise.spi.io.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The checkpoints that stand for some databases in place of the AOF's base file. Each is in a subfolder named
 * {@code db<number>}. The file {@code contents} describes them:
 *
 * <pre>
 * format=1
 * seed=-4962768465676381896
 * db0=rocksdb
 * </pre>
 *
 * @param seed the seed of the keys' hashes, on which the layout of a store depends
 * @param engines each database's engine
 */
public record CheckpointFolder(Path path, long seed, SortedMap<Integer, String> engines) {

    private static final String FORMAT = "1";
    private static final String DATABASE = "db";

    public static CheckpointFolder read(Path path) throws IOException {
        Path file = contentsOf(path);
        Properties fields = new Properties();
        try (InputStream content = Files.newInputStream(file)) {
            fields.load(content);
            if (!FORMAT.equals(fields.getProperty("format"))) {
                throw new DamageException(file, 0, "its format is not version " + FORMAT);
            }
            SortedMap<Integer, String> engines = new TreeMap<>();
            for (String name : fields.stringPropertyNames()) {
                if (name.startsWith(DATABASE)) {
                    engines.put(Integer.parseUnsignedInt(name.substring(DATABASE.length())), fields.getProperty(name));
                }
            }
            CheckpointFolder found = new CheckpointFolder(path, Long.parseLong(fields.getProperty("seed")), engines);
            List<Path> listed =
                    engines.keySet().stream().map(found::of).sorted().toList();
            if (!Folders.list(path).stream().filter(Files::isDirectory).toList().equals(listed)) {
                throw new DamageException(file, 0, "it does not list the same databases as lie beside it");
            }
            return found;
        } catch (IllegalArgumentException e) {
            throw new DamageException(file, 0, "a number in it is not valid");
        }
    }

    /** The folder of one database's checkpoint. */
    public Path of(int database) {
        return path.resolve(DATABASE + database);
    }

    public Path contentsFile() {
        return contentsOf(path);
    }

    /** What {@link #contentsFile()} holds. */
    public byte[] encode() {
        StringBuilder text = new StringBuilder("format=" + FORMAT + "\nseed=" + seed + "\n");
        engines.forEach((database, engine) -> text.append(DATABASE + database + "=" + engine + "\n"));
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }

    private static Path contentsOf(Path path) {
        return path.resolve("contents");
    }
}
