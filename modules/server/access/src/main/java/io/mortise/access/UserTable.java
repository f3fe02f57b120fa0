package io.mortise.access;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.session.Users;
import io.mortise.spi.session.SystemSession;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The users by name. The default user always exists. The table changes only while no command runs. */
final class UserTable {

    private volatile Map<String, User> byName = new ConcurrentHashMap<>(Map.of(Users.DEFAULT, User.open()));

    @Nullable
    User named(String name) {
        return byName.get(name);
    }

    /** Null if the user has been deleted, and the session is about to end. */
    @Nullable
    User of(SystemSession session) {
        return named(SessionUsers.nameOf(session));
    }

    User defaultUser() {
        return requireNonNull(named(Users.DEFAULT));
    }

    List<User> sorted() {
        return byName.values().stream()
                .sorted(Comparator.comparing(user -> Bytes.of(user.name)))
                .toList();
    }

    boolean hasLimitedUser() {
        return byName.values().stream().anyMatch(User::isLimited);
    }

    void put(User user) {
        byName.put(user.name, user);
    }

    boolean remove(String name) {
        return byName.remove(name) != null;
    }

    /** The users must include the default one. */
    void replaceAll(Collection<User> users) {
        byName = users.stream().collect(Collectors.toConcurrentMap(user -> user.name, user -> user));
    }

    void clearDecisions() {
        byName.values().forEach(user -> user.selectors.forEach(selector -> selector.commands.clearDecisions()));
    }
}
