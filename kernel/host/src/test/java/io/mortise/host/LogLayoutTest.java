package io.mortise.host;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class LogLayoutTest {

    @Test
    void anEventIsOneLineWhateverItsText() {
        assertThat(new LogLayout().doLayout(event("key a\r\nb\u001b")))
                .isEqualTo("1970-01-01T00:00:01.500Z WARN key a\\x0d\\x0ab\\x1b\n");
    }

    @Test
    void everyLineOfAStackTraceIsIndented() {
        LoggingEvent event = event("failed");
        event.setThrowableProxy(new ThrowableProxy(new IllegalStateException("first\nsecond")));
        assertThat(new LogLayout().doLayout(event).lines().skip(1))
                .startsWith("\tjava.lang.IllegalStateException: first", "\tsecond")
                .allMatch(line -> line.startsWith("\t"));
    }

    @Test
    void hiddenUserDataLeavesOnlyTheClassesAndStacksOfExceptions() {
        LoggingEvent event = event("failed");
        event.setThrowableProxy(
                new ThrowableProxy(new IllegalStateException("a-key", new NumberFormatException("a-value"))));
        LogLayout layout = new LogLayout();
        layout.hideExceptionMessagesWhile(() -> true);
        assertThat(layout.doLayout(event))
                .contains(
                        "\tjava.lang.IllegalStateException\n",
                        "\tCaused by: java.lang.NumberFormatException\n",
                        "at io.mortise.host.LogLayoutTest")
                .doesNotContain("a-key", "a-value");
    }

    private static LoggingEvent event(String message) {
        LoggingEvent event = new LoggingEvent();
        event.setInstant(Instant.ofEpochMilli(1500));
        event.setLevel(Level.WARN);
        event.setMessage(message);
        return event;
    }
}
