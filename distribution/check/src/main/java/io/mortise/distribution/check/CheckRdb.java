package io.mortise.distribution.check;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The program {@code mortise-check-rdb}. */
@Command(
        name = "mortise-check-rdb",
        description = "Checks that Mortise can load an RDB file. The exit status is 0 if it can, else 1.",
        mixinStandardHelpOptions = true,
        versionProvider = CheckerSupport.class)
public final class CheckRdb implements Callable<Integer> {

    @Parameters(paramLabel = "<file>", description = "The file, such as dump.rdb. It is only read.")
    Path file = Path.of("");

    @Spec
    CommandSpec spec = CommandSpec.create();

    private CheckRdb() {}

    /** Runs the program. */
    public static void main(String[] arguments) {
        System.exit(CheckerSupport.run(new CheckRdb(), arguments));
    }

    @Override
    public Integer call() throws IOException {
        CheckerSupport.checkRdb(file, spec.commandLine().getOut());
        return CheckerSupport.SOUND;
    }
}
