package io.mortise.distribution.check;

import io.mortise.persistence.aof.DamageException;
import io.mortise.rdb.RdbChecker;
import io.mortise.rdb.RdbException;
import io.mortise.rdb.RdbReader;
import io.mortise.spi.io.FileErrors;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.IVersionProvider;

/** What the programs share: their version, how they fail, and the check of an RDB. */
final class CheckerSupport implements IVersionProvider {

    static final int SOUND = 0;
    static final int UNSOUND = 1;

    /** Runs a program, and returns its exit status. A file that cannot be read is one line of error. */
    static int run(Callable<Integer> program, String[] arguments) {
        return new CommandLine(program)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, commandLine, parsed) -> {
                    if (!(failure instanceof IOException)) {
                        throw failure;
                    }
                    commandLine.getErr().println(commandLine.getCommandName() + ": " + describe(failure));
                    return UNSOUND;
                })
                .execute(arguments);
    }

    /** Checks the RDB with which the file starts, says what it holds, and returns its length. */
    static long checkRdb(Path file, PrintWriter out) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            RdbReader reader = new RdbReader(channel, true);
            RdbChecker.Summary summary = RdbChecker.check(reader);
            out.printf(
                    "%s: sound RDB of version %d. Keys: %d, with an expiry time: %d. Function libraries: %d.%n",
                    file, reader.version(), summary.keys(), summary.expiringKeys(), summary.libraries());
            return reader.offset();
        } catch (RdbException e) {
            throw new DamageException(file, e.offset(), e.reason());
        }
    }

    @Override
    public String[] getVersion() {
        return new String[] {
            "${COMMAND-NAME} " + CheckerSupport.class.getPackage().getImplementationVersion()
        };
    }

    private static String describe(Exception failure) {
        if (failure instanceof NoSuchFileException) {
            return failure.getMessage() + " does not exist";
        }
        return failure instanceof IOException onFile ? FileErrors.describe(onFile) : failure.toString();
    }
}
