package io.mortise.host;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.slf4j.LoggerFactory;

/**
 * The stand-alone server's log: one line for each event on standard output, with any stack trace indented below it.
 * Control characters are escaped, so that a client's text cannot pass for an event or steer a terminal. It is set up in
 * code because reading XML and patterns would slow every start.
 */
final class ConsoleLog extends LayoutBase<ILoggingEvent> {

    static void install() {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        context.reset();
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setLayout(new ConsoleLog());
        ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
        console.setContext(context);
        console.setEncoder(encoder);
        console.start();
        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        root.setLevel(Level.INFO);
        root.addAppender(console);
    }

    @Override
    public String doLayout(ILoggingEvent event) {
        Instant time = event.getInstant().truncatedTo(ChronoUnit.MILLIS);
        StringBuilder text = new StringBuilder();
        text.append(time).append(' ').append(event.getLevel()).append(' ');
        appendLine(text, String.valueOf(event.getFormattedMessage()));
        IThrowableProxy cause = event.getThrowableProxy();
        if (cause != null) {
            ThrowableProxyUtil.asString(cause).lines().forEach(line -> appendLine(text.append('\t'), line));
        }
        return text.toString();
    }

    private static void appendLine(StringBuilder text, String line) {
        for (int index = 0; index < line.length(); index++) {
            char next = line.charAt(index);
            if (Character.isISOControl(next) && next != '\t') {
                text.append(String.format("\\x%02x", (int) next));
            } else {
                text.append(next);
            }
        }
        text.append('\n');
    }
}
