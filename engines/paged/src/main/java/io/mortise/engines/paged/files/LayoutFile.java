package io.mortise.engines.paged.files;

import io.mortise.spi.io.FileSync;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The numbers that a kept store needs in order to read its other files.
 *
 * <pre>
 * | format (8) | number (8) | number (8) | ...
 * </pre>
 *
 * @param folder the store's folder
 * @param format changes whenever the store's files do, so that no other version misreads them
 */
public record LayoutFile(Path folder, long format) {

    /** Whether the folder holds files, which must then be those of a kept store. */
    public boolean isKept() throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            return files.iterator().hasNext();
        }
    }

    /** The numbers that were kept. */
    public LongBuffer read() throws IOException {
        return read(format);
    }

    /** The numbers that were kept, in this format or in an older one that the caller can read. */
    public LongBuffer read(long olderFormat) throws IOException {
        LongBuffer numbers = ByteBuffer.wrap(Files.readAllBytes(file())).asLongBuffer();
        if (!numbers.hasRemaining() || (numbers.get() != format && numbers.get(0) != olderFormat)) {
            throw new IOException(file() + " was written by another engine or version");
        }
        return numbers;
    }

    /** Writes the numbers, then syncs every file in the folder, and the folder. */
    public void keep(long... numbers) throws IOException {
        ByteBuffer content = ByteBuffer.allocate((1 + numbers.length) * Long.BYTES);
        content.asLongBuffer().put(format).put(numbers);
        Files.write(file(), content.array());
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                FileSync.file(file);
            }
        }
        FileSync.folder(folder);
    }

    private Path file() {
        return folder.resolve("layout");
    }
}
