package io.mortise.search.text;

import io.mortise.api.command.CommandException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.tartarus.snowball.SnowballStemmer;

/** A language for which there is a Snowball stemmer. */
public enum Language {
    ARABIC,
    ARMENIAN,
    BASQUE,
    CATALAN,
    DANISH,
    DUTCH,
    ENGLISH,
    FINNISH,
    FRENCH,
    GERMAN,
    GREEK,
    HINDI,
    HUNGARIAN,
    INDONESIAN,
    IRISH,
    ITALIAN,
    LITHUANIAN,
    NEPALI,
    NORWEGIAN,
    PORTUGUESE,
    ROMANIAN,
    RUSSIAN,
    SERBIAN,
    SPANISH,
    SWEDISH,
    TAMIL,
    TURKISH,
    YIDDISH;

    /** A longer word is no word of a language, and some stemmers take quadratic time. */
    private static final int LONGEST_WORD = 100;

    public static @Nullable Language find(String name) {
        return Arrays.stream(values())
                .filter(language -> language.name().equalsIgnoreCase(name))
                .findAny()
                .orElse(null);
    }

    public static Language named(String name) {
        Language language = find(name);
        if (language == null) {
            throw new CommandException("Invalid language: `" + Text.excerpt(name) + "` is not supported");
        }
        return language;
    }

    public String stem(String word) {
        if (word.length() > LONGEST_WORD) {
            return word;
        }
        SnowballStemmer stemmer = newStemmer();
        stemmer.setCurrent(word);
        stemmer.stem();
        return stemmer.getCurrent();
    }

    /** The class is found by its name, so that only the languages in use are loaded. */
    private SnowballStemmer newStemmer() {
        String name = "org.tartarus.snowball.ext." + name().charAt(0) + Text.lower(name().substring(1)) + "Stemmer";
        try {
            return Class.forName(name)
                    .asSubclass(SnowballStemmer.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The bundle lacks " + name, e);
        }
    }
}
