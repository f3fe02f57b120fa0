package io.mortise.pubsub;

import io.mortise.api.keyspace.EventClass;
import io.mortise.api.setting.SettingException;
import java.util.stream.Collectors;

/**
 * The value of {@code notify-keyspace-events}: which classes of event are published, and on which channels.
 *
 * @param letters each selected letter once, in the order in which they are shown, with {@code A} spelled out
 */
record KeyspaceEventFlags(String letters) {

    /** What {@code A} stands for. */
    private static final String USUAL_CLASSES = "g$lshzxetda";

    private static final String ALL_LETTERS = USUAL_CLASSES + "nocKEmSTIV";

    static KeyspaceEventFlags parse(String text) {
        String given = text.replace("A", USUAL_CLASSES);
        if (given.chars().anyMatch(letter -> ALL_LETTERS.indexOf(letter) < 0)) {
            throw new SettingException("Invalid event class character. Use 'Ag$lshzxeKEtmdnocaSTIV'.");
        }
        return new KeyspaceEventFlags(ALL_LETTERS
                .chars()
                .mapToObj(Character::toString)
                .filter(given::contains)
                .collect(Collectors.joining()));
    }

    /** The classes that make up {@code A} in Redis 7.4, which has no arrays, also read back as {@code A}. */
    String text() {
        return letters.replace(USUAL_CLASSES, "A").replace(USUAL_CLASSES.replace("a", ""), "A");
    }

    /** Whether an event is published on its key's channel. */
    boolean byKey() {
        return has('K');
    }

    /** Whether a key is published on its event's channel. */
    boolean byEvent() {
        return has('E');
    }

    /** Whether it has both a class and a channel, without which nothing is published. */
    boolean selectsAnything() {
        return (byKey() || byEvent() || namesFields()) && !letters.matches("[KESTIV]*");
    }

    /** Whether the events of hashes are also published with their fields. */
    boolean namesFields() {
        return has('h') && letters.matches(".*[STIV]");
    }

    boolean includes(EventClass eventClass) {
        return has(
                switch (eventClass) {
                    case GENERIC -> 'g';
                    case STRING -> '$';
                    case LIST -> 'l';
                    case SET -> 's';
                    case HASH -> 'h';
                    case SORTED_SET -> 'z';
                    case STREAM -> 't';
                    case MODULE -> 'd';
                    case ARRAY -> 'a';
                    case EXPIRED -> 'x';
                    case EVICTED -> 'e';
                    case MISS -> 'm';
                    case NEW -> 'n';
                    case OVERWRITTEN -> 'o';
                    case TYPE_CHANGED -> 'c';
                });
    }

    boolean has(char letter) {
        return letters.indexOf(letter) >= 0;
    }
}
