package io.mortise.host;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/**
 * {@code daemonize}. A JVM cannot fork, so the first one starts a second in a session of its own, and ends when that is
 * ready. Until then it passes on what the second writes to standard error, and so a start that fails is seen to fail.
 */
final class Daemon {

    /** The system property by which the second knows itself. */
    static final String MARK = "mortise.detached";

    private static final int READY = 0;

    /** macOS has no {@code setsid}. */
    private static final String DETACH = "command -v setsid >/dev/null && exec setsid \"$@\"; exec nohup \"$@\"";

    private Daemon() {}

    /** Starts this program again with the same flags and input, and returns the exit status for the first. */
    static int spawn(String java, String classPath, List<String> arguments, byte[] input) {
        List<String> command = new ArrayList<>(List.of("sh", "-c", DETACH, "mortise-server", java));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-D" + MARK + "=true", "-cp", classPath, Main.class.getName()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        // Their flags are among the input arguments already.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        try {
            Process second = builder.start();
            try (OutputStream standardInput = second.getOutputStream()) {
                standardInput.write(input);
            }
            return relayUntilReady(second.getErrorStream())
                    ? 0
                    : second.onExit().join().exitValue();
        } catch (IOException e) {
            System.err.println("Cannot daemonize: " + e.getMessage());
            return 1;
        }
    }

    /** In the second, lets the first end. */
    static void reportReady() {
        System.err.write(READY);
        System.err.close();
    }

    private static boolean relayUntilReady(InputStream errors) throws IOException {
        int next = errors.read();
        for (; next > READY; next = errors.read()) {
            System.err.write(next);
        }
        System.err.flush();
        return next == READY;
    }
}
