package io.mortise.persistence;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.SettingException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** One rule of the {@code save} setting: save after this many changes, if the last save is this many seconds old. */
record SaveRule(long seconds, long changes) {
    static final Format<List<SaveRule>> FORMAT = new Format<>(SaveRule::parse, SaveRule::print, Format.Shape.LINES);

    private static List<SaveRule> parse(String text) {
        List<String> words = Format.words().parse(text);
        List<SaveRule> rules = new ArrayList<>();
        for (int index = 0; index < words.size(); index += 2) {
            SaveRule rule = new SaveRule(number(words, index), number(words, index + 1));
            if (rule.seconds < 1 || rule.changes < 0) {
                throw new SettingException("Invalid save parameters");
            }
            rules.add(rule);
        }
        return List.copyOf(rules);
    }

    private static long number(List<String> words, int index) {
        return index < words.size() ? Numbers.parseOr(Bytes.of(words.get(index)), -1) : -1;
    }

    private static String print(List<SaveRule> rules) {
        return rules.stream().map(rule -> rule.seconds + " " + rule.changes).collect(Collectors.joining(" "));
    }
}
