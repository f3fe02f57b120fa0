package io.mortise.host;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/**
 * Implements the {@code daemonize} setting. A JVM cannot fork, so the parent starts a child JVM in a new session, and
 * exits when the child is ready. Until then the parent copies the child's standard error, so the user sees a failed
 * start.
 */
final class Daemon {

    /** The system property that tells a process that it is the child. */
    static final String DETACHED_PROPERTY = "mortise.detached";

    private static final int READY = 0;

    /** macOS has no {@code setsid}. */
    private static final String DETACH = "command -v setsid >/dev/null && exec setsid \"$@\"; exec nohup \"$@\"";

    private Daemon() {}

    /** Starts the child with the same flags and standard input, and returns the parent's exit status. */
    static int spawn(String java, String classPath, List<String> arguments, byte[] input) {
        List<String> command = new ArrayList<>(List.of("sh", "-c", DETACH, "mortise-server", java));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-D" + DETACHED_PROPERTY + "=true", "-cp", classPath, Main.class.getName()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        // The flags from these variables are already among the JVM's input arguments.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        try {
            Process child = builder.start();
            try (OutputStream standardInput = child.getOutputStream()) {
                standardInput.write(input);
            }
            return relayUntilReady(child.getErrorStream())
                    ? 0
                    : child.onExit().join().exitValue();
        } catch (IOException e) {
            System.err.println("Cannot daemonize: " + e.getMessage());
            return 1;
        }
    }

    /** Called in the child. Tells the parent that it can exit. */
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
