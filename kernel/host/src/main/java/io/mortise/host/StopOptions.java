package io.mortise.host;

import io.mortise.api.Saving;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.SettingException;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;

/** How a signal stops the server: the value of {@code shutdown-on-sigterm}. */
record StopOptions(Set<Option> options) {

    static final Format<StopOptions> FORMAT = new Format<>(StopOptions::parse, StopOptions::print, Format.Shape.WORDS);

    Saving saving() {
        if (options.contains(Option.SAVE)) {
            return Saving.ALWAYS;
        }
        return options.contains(Option.NOSAVE) ? Saving.NEVER : Saving.AS_CONFIGURED;
    }

    boolean isImmediate() {
        return options.contains(Option.NOW);
    }

    boolean forces() {
        return options.contains(Option.FORCE);
    }

    private static StopOptions parse(String text) {
        Set<Option> options = EnumSet.noneOf(Option.class);
        for (String word : text.strip().split("\\s+", -1)) {
            options.add(Format.choice(Option.class).parse(word));
        }
        options.remove(Option.DEFAULT);
        if (options.contains(Option.SAVE) && options.contains(Option.NOSAVE)) {
            throw new SettingException("shutdown options SAVE and NOSAVE can't be used simultaneously");
        }
        return new StopOptions(options);
    }

    private String print() {
        return options.isEmpty()
                ? "default"
                : options.stream().map(Format.choice(Option.class)::print).collect(Collectors.joining(" "));
    }

    enum Option {
        DEFAULT,
        SAVE,
        NOSAVE,
        NOW,
        FORCE
    }
}
