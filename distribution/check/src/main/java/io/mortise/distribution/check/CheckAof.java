package io.mortise.distribution.check;

import io.mortise.api.bytes.Bytes;
import io.mortise.persistence.aof.AofReader;
import io.mortise.persistence.aof.DamageException;
import io.mortise.persistence.aof.Manifest;
import io.mortise.spi.io.FileSync;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The program {@code mortise-check-aof}. */
@Command(
        name = "mortise-check-aof",
        description = "Checks the form and the checksums of an append-only file."
                + " The exit status is 0 if it is sound or has been fixed, else 1.",
        mixinStandardHelpOptions = true,
        versionProvider = CheckerSupport.class)
public final class CheckAof implements Callable<Integer> {

    @Parameters(paramLabel = "<file>", description = "A manifest, whose name ends in .manifest, or a single file.")
    Path file = Path.of("");

    @Option(
            names = "--fix",
            description = "Cuts the last file where its damage starts, and keeps a copy of the original beside it."
                    + " The writes after the cut are lost. Stop the server first.")
    boolean fix;

    @Spec
    CommandSpec spec = CommandSpec.create();

    CheckAof() {}

    /** Runs the program. */
    public static void main(String[] arguments) {
        System.exit(CheckerSupport.run(new CheckAof(), arguments));
    }

    @Override
    public Integer call() throws IOException {
        List<Path> parts = parts();
        for (int index = 0; index < parts.size(); index++) {
            Fault fault = check(parts.get(index));
            if (fault != null) {
                out().println(fault.description());
                return repair(parts.get(index), fault.soundUpTo(), index == parts.size() - 1);
            }
        }
        return CheckerSupport.SOUND;
    }

    private List<Path> parts() throws IOException {
        if (!file.toString().endsWith(".manifest")) {
            return List.of(file);
        }
        return Manifest.read(file).parts().stream()
                .map(part -> file.resolveSibling(part.name()))
                .toList();
    }

    private @Nullable Fault check(Path part) throws IOException {
        long start = AofReader.hasPreamble(part) ? CheckerSupport.checkRdb(part, out()) : 0;
        try (AofReader reader = new AofReader(part, start)) {
            long commands = 0;
            try {
                for (List<List<Bytes>> block = reader.next(); block != null; block = reader.next()) {
                    commands += block.size();
                }
            } catch (DamageException damage) {
                // Where there are checksums, only what one has confirmed can be trusted.
                long trusted = reader.sealedUpTo() > start ? reader.sealedUpTo() : damage.offset();
                return new Fault(String.valueOf(damage.getMessage()), Math.min(trusted, reader.wholeUpTo()));
            }
            if (reader.isTorn()) {
                return new Fault(
                        part + " ends in an unfinished write at offset " + reader.wholeUpTo(), reader.wholeUpTo());
            }
            if (start == 0 || commands > 0) {
                out().printf("%s: sound. Commands: %d.%n", part, commands);
            }
            return null;
        }
    }

    private int repair(Path part, long soundUpTo, boolean isLast) throws IOException {
        long lost = Files.size(part) - soundUpTo;
        if (!isLast) {
            out().println("It cannot be fixed by a cut, because later files build on it.");
            return CheckerSupport.UNSOUND;
        }
        if (!fix) {
            out().printf("With --fix, the %d bytes from offset %d on are cut.%n", lost, soundUpTo);
            return CheckerSupport.UNSOUND;
        }
        Path copy = keepCopy(part);
        try (FileChannel channel = FileChannel.open(part, StandardOpenOption.WRITE)) {
            channel.truncate(soundUpTo).force(true);
        }
        out().printf("Cut the %d bytes from offset %d on. The original is %s%n", lost, soundUpTo, copy);
        return CheckerSupport.SOUND;
    }

    /** Never overwrites an earlier copy, and has this one on disk before the original changes. */
    private static Path keepCopy(Path part) throws IOException {
        Path copy;
        int number = 1;
        do {
            copy = part.toAbsolutePath().resolveSibling("before-fix-" + number++ + "-" + part.getFileName());
        } while (Files.exists(copy));
        Files.copy(part, copy, StandardCopyOption.COPY_ATTRIBUTES);
        FileSync.file(copy);
        FileSync.folder(copy.resolveSibling("."));
        return copy;
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }

    private record Fault(String description, long soundUpTo) {}
}
