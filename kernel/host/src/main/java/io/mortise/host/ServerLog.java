package io.mortise.host;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LogbackServiceProvider;
import org.slf4j.LoggerFactory;

/**
 * The stand-alone server's SLF4J provider, which {@link Main} selects. It configures Logback in code, because Logback's
 * search for a configuration would slow every start.
 */
public final class ServerLog extends LogbackServiceProvider {

    private static final String OUTPUT = "output";

    @Override
    public void initialize() {
        LoggerContext context = (LoggerContext) getLoggerFactory();
        context.setMDCAdapter(getMDCAdapter());
        LogOutput output = new LogOutput();
        output.setName(OUTPUT);
        output.setContext(context);
        output.start();
        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        root.setLevel(Level.INFO);
        root.addAppender(output);
        // Chronicle announces where its classes came from.
        context.getLogger("net.openhft").setLevel(Level.WARN);
        // Ratis reports every setting. Its log appender warns of every attempt to reach a member that is down.
        context.getLogger("org.apache.ratis").setLevel(Level.WARN);
        context.getLogger("org.apache.ratis.server.leader.LogAppender").setLevel(Level.ERROR);
        context.start();
    }

    static LogOutput output() {
        return (LogOutput) logger(Logger.ROOT_LOGGER_NAME).getAppender(OUTPUT);
    }

    /**
     * Sets Mortise's log level. Libraries stay at {@code notice} or above, because their debug output may quote client
     * data.
     */
    static void setLevel(ProcessSettings.Verbosity verbosity) {
        Level level = switch (verbosity) {
            case DEBUG -> Level.TRACE;
            case VERBOSE -> Level.DEBUG;
            case NOTICE -> Level.INFO;
            case WARNING -> Level.WARN;
            case NOTHING -> Level.OFF;
        };
        logger("io.mortise").setLevel(level);
        output().setThreshold(level);
    }

    private static Logger logger(String name) {
        return (Logger) LoggerFactory.getLogger(name);
    }
}
