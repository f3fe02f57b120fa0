package io.mortise.access;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.session.Users;
import io.mortise.spi.session.Channel;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * An ACL user: a name, passwords and selectors. The first selector is the root. Rules are applied to a {@link #copy()},
 * and a user in the {@link UserTable} never changes, so a list of rules takes effect entirely or not at all.
 */
final class User {

    final String name;
    final Passwords passwords = new Passwords();
    final List<Selector> selectors = new ArrayList<>();
    boolean enabled;

    /** Only stored, so that Redis's ACL files read back unchanged. Payloads are always checked. */
    boolean skipsSanitizing;

    /** A user who cannot log in, and may do nothing. */
    User(String name, boolean allChannels) {
        this.name = name;
        selectors.add(new Selector(allChannels));
    }

    /** The default user of a server without rules. */
    static User open() {
        User user = new User(Users.DEFAULT, true);
        user.enabled = true;
        user.passwords.reset(true);
        user.root().keys.reset(true);
        user.root().commands.reset(true);
        return user;
    }

    /** Why the name is not a valid user name, or null if it is valid. */
    static @Nullable String nameError(Bytes name) {
        if (Latin1.hasSpace(Latin1.of(name))) {
            return "Usernames can't contain spaces or null characters";
        }
        return name.isEmpty() || !name.isUtf8() ? "Usernames must be UTF-8, and not empty" : null;
    }

    User copy() {
        User copy = new User(name, false);
        copy.enabled = enabled;
        copy.skipsSanitizing = skipsSanitizing;
        copy.passwords.copyFrom(passwords);
        copy.selectors.clear();
        selectors.forEach(selector -> copy.selectors.add(selector.copy()));
        return copy;
    }

    /** A copy with only that password, or with none needed if it is empty. */
    User withPassword(String password) {
        User copy = copy();
        copy.passwords.reset(true);
        if (!password.isEmpty()) {
            copy.passwords.add(Passwords.hash(Bytes.of(password)));
        }
        return copy;
    }

    Selector root() {
        return selectors.get(0);
    }

    List<Selector> addedSelectors() {
        return selectors.subList(1, selectors.size());
    }

    /** Whether the user is enabled and needs no password. */
    boolean isOpen() {
        return enabled && passwords.acceptsAny();
    }

    boolean isLimited() {
        return !root().allowsAll();
    }

    /** Why the request is refused, or null if a selector allows it. The request must fit the command's arity. */
    @Nullable
    Denial denial(Command command, Arguments request) {
        Denial closest = null;
        for (Selector selector : selectors) {
            Denial denial = selector.denial(command, request);
            if (denial == null) {
                return null;
            }
            if (closest == null || Denial.BY_PROGRESS.compare(denial, closest) > 0) {
                closest = denial;
            }
        }
        return closest;
    }

    boolean mayReadAnyKey(Command command, Arguments request) {
        return selectors.stream()
                .anyMatch(selector -> selector.keys.allowsReadingAll() && selector.denial(command, request) == null);
    }

    boolean mayRead(Bytes key, Command command, Arguments request) {
        return selectors.stream()
                .anyMatch(selector -> selector.keys.allows(key, command, List.of(KeyFlag.ACCESS))
                        && selector.denial(command, request) == null);
    }

    List<Bytes> keyPatterns(KeyFlag use, Command command, Arguments request) {
        return selectors.stream()
                .filter(selector -> selector.denial(command, request) == null)
                .flatMap(selector -> selector.keys.patterns(command, use))
                .toList();
    }

    boolean maySubscribe(Channel channel) {
        return selectors.stream().anyMatch(selector -> selector.channels.allows(channel));
    }

    List<String> flags() {
        String state = enabled ? "on" : "off";
        String payloads = skipsSanitizing ? "skip-sanitize-payload" : "sanitize-payload";
        return passwords.acceptsAny() ? List.of(state, "nopass", payloads) : List.of(state, payloads);
    }

    /** The user's name and the rules that recreate the user, in {@link Latin1} and separated by spaces. */
    String describe() {
        StringJoiner text = new StringJoiner(" ").add(Latin1.fromText(name));
        flags().forEach(text::add);
        passwords.hashes().forEach(hash -> text.add("#" + hash));
        text.add(root().describe());
        addedSelectors().forEach(selector -> text.add("(" + selector.describe() + ")"));
        return text.toString();
    }

    /** Its line in {@code ACL LIST} and in the ACL file. */
    Bytes line() {
        return Latin1.bytes("user " + describe());
    }
}
