package io.mortise.spi.io;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Map;

/** Describes an {@code IOException} for an operator. The JDK's message often has only the path, and no reason. */
public final class FileErrors {

    private static final String UNKNOWN = "Input/output error";

    private static final Map<Class<?>, String> REASONS = Map.of(
            AccessDeniedException.class, "Permission denied",
            NoSuchFileException.class, "No such file or directory",
            NotDirectoryException.class, "Not a directory",
            FileAlreadyExistsException.class, "File exists",
            DirectoryNotEmptyException.class, "Directory not empty");

    private FileErrors() {}

    /** The file, if the failure names one, and the cause: {@code /data/dump.rdb: Permission denied}. */
    public static String describe(IOException failure) {
        return failure instanceof FileSystemException onFile && onFile.getFile() != null
                ? onFile.getFile() + ": " + reason(failure)
                : reason(failure);
    }

    /** The cause alone, for a message that names the file itself: {@code Permission denied}. */
    public static String reason(IOException failure) {
        return requireNonNullElse(
                failure instanceof FileSystemException onFile ? onFile.getReason() : failure.getMessage(),
                REASONS.getOrDefault(failure.getClass(), UNKNOWN));
    }
}
