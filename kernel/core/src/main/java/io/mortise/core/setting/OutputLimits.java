package io.mortise.core.setting;

import io.mortise.api.setting.Format;
import io.mortise.api.setting.SettingException;
import java.util.List;
import java.util.Locale;

/** The value of {@code client-output-buffer-limit}. */
public record OutputLimits(Limit normal, Limit replica, Limit pubsub) {

    static final OutputLimits DEFAULT =
            new OutputLimits(new Limit(0, 0, 0), new Limit(256 << 20, 64 << 20, 60), new Limit(32 << 20, 8 << 20, 60));

    private static final int WORDS_PER_CLASS = 4;

    /** A class that is not named has its default, and of one that is named twice the later counts. */
    static OutputLimits parse(String text) {
        List<String> words = Format.words().parse(text);
        if (words.size() % WORDS_PER_CLASS != 0) {
            throw new SettingException("Wrong number of arguments in buffer limit configuration.");
        }
        OutputLimits limits = DEFAULT;
        for (int first = 0; first < words.size(); first += WORDS_PER_CLASS) {
            limits = limits.with(words.get(first), words.subList(first + 1, first + WORDS_PER_CLASS));
        }
        return limits;
    }

    String text() {
        return "normal " + normal.text() + " slave " + replica.text() + " pubsub " + pubsub.text();
    }

    private OutputLimits with(String clientClass, List<String> numbers) {
        return switch (clientClass.toLowerCase(Locale.ROOT)) {
            case "normal" -> new OutputLimits(Limit.parse(numbers), replica, pubsub);
            case "replica", "slave" -> new OutputLimits(normal, Limit.parse(numbers), pubsub);
            case "pubsub" -> new OutputLimits(normal, replica, Limit.parse(numbers));
            default -> throw new SettingException("Invalid client class specified in buffer limit configuration.");
        };
    }

    /** The unread bytes at which a client is closed at once, and once it has had them for some time. 0 is no limit. */
    public record Limit(long hard, long soft, long softSeconds) {

        private static Limit parse(List<String> numbers) {
            Format<Long> bytes = Format.memory(0, Long.MAX_VALUE);
            try {
                return new Limit(
                        bytes.parse(numbers.get(0)),
                        bytes.parse(numbers.get(1)),
                        Format.integer(0, Integer.MAX_VALUE).parse(numbers.get(2)));
            } catch (SettingException e) {
                throw new SettingException(
                        "Error in hard, soft or soft_seconds setting in buffer limit configuration.");
            }
        }

        private String text() {
            return hard + " " + soft + " " + softSeconds;
        }
    }
}
