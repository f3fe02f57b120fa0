package io.mortise.access;

import io.mortise.access.AccessSettings.ChannelDefault;
import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.host.StartupException;
import io.mortise.api.session.Users;
import io.mortise.spi.SystemServer;
import io.mortise.spi.access.AccessProvider.FallbackAccess;
import io.mortise.spi.session.SystemSession;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds the ACL users of a running server, and applies each change to the connected clients. Changes need the gate. */
final class AccessControl {

    private static final Logger LOG = LoggerFactory.getLogger(AccessControl.class);

    final UserTable userTable = new UserTable();
    final DenialLog log;
    final AclGuard aclGuard;

    private final SystemServer server;
    private final AccessSettings settings;
    private final SessionUsers sessionUsers;
    private Subscription sessionSubscription = () -> {};
    private @Nullable Subscription guardSubscription;

    AccessControl(SystemServer server, AccessSettings settings) {
        this.server = server;
        this.settings = settings;
        this.log = new DenialLog(settings.logLength::get);
        this.aclGuard = new AclGuard(userTable, log, InstantSource.system());
        this.sessionUsers = new SessionUsers(server.sessions(), userTable, settings.protectedMode::get);
    }

    /** Starts to enforce the rules of these users. */
    void open(Collection<User> users) {
        userTable.replaceAll(users);
        sessionSubscription = server.sessions().listen(sessionUsers);
        refresh();
    }

    void close() {
        sessionSubscription.close();
        removeGuard();
    }

    FallbackAccess welcome() {
        if (guardSubscription != null) {
            return FallbackAccess.NOBODY;
        }
        return settings.protectedMode.get() ? FallbackAccess.LOCAL_CLIENTS : FallbackAccess.EVERYBODY;
    }

    RuleParser reader() {
        return new RuleParser(
                new RuleTargets(server.commands())::check, settings.channelDefault.get() == ChannelDefault.ALLCHANNELS);
    }

    @Nullable
    AclFile file() {
        String name = settings.file.get();
        return name.isEmpty() ? null : new AclFile(server.settings().directory().resolve(name));
    }

    /** The users of the ACL file, or else of the config file. */
    List<User> configuredUsers() throws StartupException {
        List<List<String>> lines = settings.users.get();
        AclFile file = file();
        if (file != null && !lines.isEmpty()) {
            throw new StartupException(server.settings().originOf(settings.users, 0)
                    + ": 'user' cannot be used together with 'aclfile'; move the line to that file");
        }
        if (file != null) {
            try {
                return withDefaultUser(file.read(reader()));
            } catch (IOException e) {
                throw new StartupException(String.valueOf(e.getMessage()), e);
            }
        }
        UserDeclarations declarations = new UserDeclarations(reader());
        List<String> faults = new ArrayList<>();
        for (int index = 0; index < lines.size(); index++) {
            List<String> words = lines.get(index).stream().map(Latin1::fromText).toList();
            String fault = declarations.add(words);
            if (fault != null) {
                String hint = UserDeclarations.hintOnSpaces(words);
                faults.add(server.settings().originOf(settings.users, index) + ": bad 'user': " + Latin1.toText(fault)
                        + (hint.isEmpty() ? "" : "." + hint));
            }
        }
        StartupException.throwIfAny(faults);
        return withDefaultUser(declarations.users());
    }

    /** The {@code user} lines that {@code CONFIG REWRITE} writes to the config file. */
    List<List<String>> configLines(List<List<String>> written) {
        return file() != null
                ? List.of()
                : new ConfigUserLines(written, reader(), server.settings().afterRestart(settings.password))
                        .updatedTo(userTable.sorted());
    }

    void setDefaultPassword(String password) {
        userTable.put(userTable.defaultUser().withPassword(password));
        refresh();
    }

    void put(User user, Call call) {
        userTable.put(user);
        changed(user.name::equals, call);
    }

    /** Deletes the users, and returns how many of them existed. The default user must not be among them. */
    long remove(Set<String> names, Call call) {
        long removed = names.stream().filter(userTable::remove).count();
        changed(names::contains, call);
        return removed;
    }

    void load(AclFile file, Call call) throws IOException {
        userTable.replaceAll(withDefaultUser(file.read(reader())));
        changed(name -> true, call);
    }

    /** Applies {@code requirepass}, so that an ACL file cannot leave the default user without a password. */
    private List<User> withDefaultUser(Collection<User> declared) {
        List<User> users = new ArrayList<>(declared);
        User given = users.stream()
                .filter(user -> user.name.equals(Users.DEFAULT))
                .findAny()
                .orElse(null);
        String password = settings.password.get();
        if (given == null) {
            users.add(User.open().withPassword(password));
            if (password.isEmpty() && (file() != null || !declared.isEmpty())) {
                LOG.warn("The default user is not declared, so anybody may do everything. Add 'user default off'"
                        + " or 'requirepass' to prevent that");
            }
        } else if (given.passwords.acceptsAny() && !password.isEmpty()) {
            LOG.warn("The default user is declared with 'nopass', but 'requirepass' is set. The password is needed");
            users.set(users.indexOf(given), given.withPassword(password));
        } else if (!password.isEmpty() && !given.passwords.accepts(Bytes.of(password))) {
            LOG.warn(
                    "'requirepass' has no effect, because {} declares the default user without that password. Change"
                            + " the password in the 'user default' line, or remove the line",
                    file() != null ? settings.file.get() : "the configuration");
        }
        return users;
    }

    private void changed(Predicate<String> names, Call call) {
        refresh();
        sessionUsers.disconnectRevoked(names, SystemSession.of(call));
    }

    /** Installs the guard only while a password or a rule restricts somebody, because it slows every command down. */
    private void refresh() {
        if (!aclGuard.refresh()) {
            removeGuard();
        } else if (guardSubscription == null) {
            guardSubscription = server.guard(aclGuard);
        }
        sessionUsers.updateRestrictions();
    }

    private void removeGuard() {
        if (guardSubscription != null) {
            guardSubscription.close();
            guardSubscription = null;
        }
    }
}
