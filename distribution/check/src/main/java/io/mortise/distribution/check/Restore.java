package io.mortise.distribution.check;

import io.mortise.persistence.aof.AofCopy;
import io.mortise.persistence.aof.Manifest;
import io.mortise.spi.io.FileSync;
import io.mortise.spi.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The program {@code mortise-restore}. */
@Command(
        name = "mortise-restore",
        description = "Creates a data folder from a backup, or from an append-only file up to some moment."
                + " It changes nothing in the source.",
        mixinStandardHelpOptions = true,
        versionProvider = CheckerSupport.class)
public final class Restore implements Callable<Integer> {

    @Parameters(
            index = "0",
            paramLabel = "<source>",
            description = "A folder that BACKUP made, or that of an append-only file.")
    Path source = Path.of("");

    @Parameters(
            index = "1",
            paramLabel = "<dir>",
            description = "The new data folder. It must be empty, or not exist yet.")
    Path target = Path.of("");

    @ArgGroup
    Moment moment = new Moment();

    @Option(
            names = "--appenddirname",
            description = "The server's setting of that name, if it is not ${DEFAULT-VALUE}.")
    String aofFolderName = "appendonlydir";

    @Spec
    CommandSpec spec = CommandSpec.create();

    static final class Moment {
        @Option(
                names = "--until",
                paramLabel = "<time>",
                description = "Leaves out the writes after this second, such as 2030-01-31T14:05:00Z or 1896098700."
                        + " They must have been made with aof-timestamp-enabled.")
        @Nullable
        String until;

        @Option(
                names = "--before-flush",
                description = "Leaves out the last FLUSHALL or FLUSHDB, and all later writes.")
        boolean beforeFlush;
    }

    Restore() {}

    /** Runs the program. */
    public static void main(String[] arguments) {
        System.exit(CheckerSupport.run(new Restore(), arguments));
    }

    @Override
    public Integer call() throws IOException {
        if (Files.exists(target) && !Folders.list(target).isEmpty()) {
            throw new IOException(target + " is not empty");
        }
        Path manifestFile = findManifest();
        Manifest whole = Manifest.read(manifestFile);
        RestorePoint point = find(whole.parts().stream()
                .map(part -> manifestFile.resolveSibling(part.name()))
                .toList());
        Manifest kept = new Manifest(whole.parts().subList(0, point.files()), whole.checkpoint(), List.of());
        Path folder = Files.createDirectories(target.resolve(aofFolderName));
        try {
            AofCopy.copy(manifestFile, kept, point.lastSize(), folder);
            FileSync.folder(target);
        } catch (IOException e) {
            Folders.delete(folder);
            throw e;
        }
        spec.commandLine().getOut().println("Restored. Start the server with --dir " + target);
        return CheckerSupport.SOUND;
    }

    private Path findManifest() throws IOException {
        Path within = source.resolve(aofFolderName);
        List<Path> manifests = Folders.list((Files.isDirectory(within) ? within : source).toAbsolutePath()).stream()
                .filter(file -> String.valueOf(file.getFileName()).matches("(?!temp-).*\\.manifest"))
                .toList();
        if (manifests.size() != 1) {
            throw new IOException(source + " should have one manifest, but has " + manifests.size());
        }
        return manifests.get(0);
    }

    private RestorePoint find(List<Path> files) throws IOException {
        if (moment.until != null) {
            return RestorePoint.after(seconds(moment.until), files);
        }
        return moment.beforeFlush ? RestorePoint.beforeLastFlush(files) : RestorePoint.end(files);
    }

    private static long seconds(String time) throws IOException {
        try {
            return time.matches("\\d{1,11}")
                    ? Long.parseLong(time)
                    : OffsetDateTime.parse(time).toEpochSecond();
        } catch (DateTimeParseException e) {
            throw new IOException(
                    time + " is neither Unix seconds nor a time with a zone, such as 2030-01-31T14:05:00Z", e);
        }
    }
}
