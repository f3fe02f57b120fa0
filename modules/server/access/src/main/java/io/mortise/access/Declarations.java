package io.mortise.access;

import io.mortise.api.bytes.Bytes;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects users from lines that each declare one: those of the config file, or of the ACL file. */
final class Declarations {

    private final RuleReader reader;
    private final Map<String, User> users = new HashMap<>();

    Declarations(RuleReader reader) {
        this.reader = reader;
    }

    /** Takes a name and its rules. Returns null, or a fault that shows no password. All are in {@link Latin1}. */
    @Nullable
    String add(List<String> words) {
        if (words.isEmpty()) {
            return "A user needs a name";
        }
        Bytes name = Latin1.bytes(words.get(0));
        String fault = User.faultInName(name);
        if (fault != null) {
            return fault;
        }
        if (users.containsKey(name.toString())) {
            return "Duplicate user '" + words.get(0) + "' found";
        }
        try {
            users.put(name.toString(), reader.apply(reader.newUser(name.toString()), words.subList(1, words.size())));
            return null;
        } catch (RuleException e) {
            return e.forOthers();
        }
    }

    /** For a faulty line: a sentence on a space that looks plain and is not, as in text from a web page; or nothing. */
    static String hintOnSpaces(List<String> words) {
        return Latin1.toText(String.join("", words))
                .codePoints()
                .filter(character -> character != ' ' && Character.isSpaceChar(character))
                .mapToObj(character ->
                        " The line has a no-break or other special space (U+%04X); replace it with a plain one."
                                .formatted(character))
                .findFirst()
                .orElse("");
    }

    Collection<User> users() {
        return users.values();
    }
}
