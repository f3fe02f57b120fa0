package io.mortise.host;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LogbackServiceProvider;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;

/**
 * The stand-alone server's log, on standard output. SLF4J creates it when {@link Main} names it as the provider. It
 * takes the place of Logback's search for a configuration, which would slow every start.
 */
public final class ConsoleLog extends LogbackServiceProvider {

    @Override
    public void initialize() {
        LoggerContext context = (LoggerContext) getLoggerFactory();
        context.setMDCAdapter(getMDCAdapter());
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setLayout(new LogLayout());
        ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
        console.setContext(context);
        console.setEncoder(encoder);
        console.start();
        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        root.setLevel(Level.INFO);
        root.addAppender(console);
        // Chronicle announces where its classes came from.
        context.getLogger("net.openhft").setLevel(Level.WARN);
        // Ratis reports every setting, and every attempt to reach a member that is down.
        context.getLogger("org.apache.ratis").setLevel(Level.ERROR);
        context.start();
    }
}
