package io.mortise.access;

import io.mortise.api.session.Users;
import io.mortise.api.setting.SettingException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The {@code user} lines of the config file, and how {@code CONFIG REWRITE} updates them.
 *
 * <p>One user can be written in many ways, so lines are compared by the users that they declare. If all lines still
 * describe their users, they are kept and new users are appended. Otherwise all lines are rewritten in their old order,
 * with hashes, so that no password is copied out of an included file. The default user gets no line if it would only
 * repeat {@code requirepass}, because its hash would override a later change to that setting.
 *
 * @param password the value that {@code requirepass} will have at the next start
 */
record ConfigUserLines(List<List<String>> written, RuleParser reader, String password) {

    /** The lines that declare these users. */
    List<List<String>> updatedTo(List<User> users) {
        List<String> names =
                written.stream().flatMap(words -> words.stream().limit(1)).toList();
        String implied = User.open().withPassword(password).describe();
        boolean declaredOpen = password.isEmpty() && names.contains(Users.DEFAULT);
        Map<String, List<String>> unwritten = new LinkedHashMap<>();
        users.stream()
                .filter(user -> declaredOpen || !user.describe().equals(implied))
                .forEach(user -> unwritten.put(user.name, argumentsOf(user)));
        List<List<String>> renewed = new ArrayList<>();
        names.forEach(name -> Stream.ofNullable(unwritten.remove(name)).forEach(renewed::add));
        return Stream.concat((describes(users) ? written : renewed).stream(), unwritten.values().stream())
                .toList();
    }

    /** The config file is text, so a pattern that is not valid UTF-8 would be read back as a different pattern. */
    private static List<String> argumentsOf(User user) {
        if (!Latin1.bytes(user.describe()).isUtf8()) {
            throw new SettingException(
                    "a rule of the user '" + user.name + "' is not UTF-8 text; keep such users in an aclfile");
        }
        return List.of(Latin1.toText(user.describe()).split(" "));
    }

    private boolean describes(List<User> users) {
        UserDeclarations declarations = new UserDeclarations(reader);
        for (List<String> words : written) {
            if (declarations.add(words.stream().map(Latin1::fromText).toList()) != null) {
                return false;
            }
        }
        Set<String> actual = users.stream().map(User::describe).collect(Collectors.toSet());
        return declarations.users().stream()
                .map(this::asStarted)
                .map(User::describe)
                .allMatch(actual::contains);
    }

    private User asStarted(User declared) {
        return declared.name.equals(Users.DEFAULT) && declared.passwords.acceptsAny()
                ? declared.withPassword(password)
                : declared;
    }
}
