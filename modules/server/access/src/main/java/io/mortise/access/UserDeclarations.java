package io.mortise.access;

import io.mortise.api.bytes.Bytes;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects users from the lines of the config file or the ACL file. Each line declares one user. */
final class UserDeclarations {

    private final RuleParser reader;
    private final Map<String, User> users = new HashMap<>();

    UserDeclarations(RuleParser reader) {
        this.reader = reader;
    }

    /** Adds a user from a name and rules in {@link Latin1}. Returns null, or an error that reveals no password. */
    @Nullable
    String add(List<String> words) {
        if (words.isEmpty()) {
            return "A user needs a name";
        }
        Bytes name = Latin1.bytes(words.get(0));
        String fault = User.nameError(name);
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
            return e.logMessage();
        }
    }

    /** A hint for a faulty line that holds a Unicode space, as text pasted from a web page may; otherwise empty. */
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
