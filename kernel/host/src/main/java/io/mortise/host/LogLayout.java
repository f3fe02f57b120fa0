package io.mortise.host;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.StackTraceElementProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.BooleanSupplier;

/**
 * Formats the log: one line for each event, with any stack trace indented below it. Control characters are escaped, so
 * that a client's text cannot forge a log line or control a terminal.
 */
final class LogLayout extends LayoutBase<ILoggingEvent> {

    private BooleanSupplier hidesExceptionMessages = () -> false;

    /** Logs only an exception's class and stack while the condition holds. Its message may quote a key or a value. */
    void hideExceptionMessagesWhile(BooleanSupplier condition) {
        hidesExceptionMessages = condition;
    }

    @Override
    public String doLayout(ILoggingEvent event) {
        Instant time = event.getInstant().truncatedTo(ChronoUnit.MILLIS);
        StringBuilder text = new StringBuilder();
        text.append(time).append(' ').append(event.getLevel()).append(' ');
        appendLine(text, String.valueOf(event.getFormattedMessage()));
        IThrowableProxy cause = event.getThrowableProxy();
        if (cause != null && hidesExceptionMessages.getAsBoolean()) {
            appendWithoutMessages(text, cause);
        } else if (cause != null) {
            ThrowableProxyUtil.asString(cause).lines().forEach(line -> appendLine(text.append('\t'), line));
        }
        return text.toString();
    }

    private static void appendWithoutMessages(StringBuilder text, IThrowableProxy failure) {
        String prefix = "\t";
        for (IThrowableProxy cause = failure; cause != null; cause = cause.getCause()) {
            appendLine(text, prefix + cause.getClassName());
            for (StackTraceElementProxy frame : cause.getStackTraceElementProxyArray()) {
                appendLine(text, "\t\t" + frame.getSTEAsString());
            }
            prefix = "\tCaused by: ";
        }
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
