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

/** The users of a running server, and what follows from each change to them. Changes need the server's gate. */
final class AccessControl {

    private static final Logger LOG = LoggerFactory.getLogger(AccessControl.class);

    final Roster roster = new Roster();
    final DenialLog log;
    final Doorman doorman;

    private final SystemServer server;
    private final AccessSettings settings;
    private final Logins logins;
    private Subscription listening = () -> {};
    private @Nullable Subscription guarding;

    AccessControl(SystemServer server, AccessSettings settings) {
        this.server = server;
        this.settings = settings;
        this.log = new DenialLog(settings.logLength::get);
        this.doorman = new Doorman(roster, log, InstantSource.system());
        this.logins = new Logins(server.sessions(), roster, settings.protectedMode::get);
    }

    /** Begins to enforce the rules of these users. */
    void open(Collection<User> users) {
        roster.replaceAll(users);
        listening = server.sessions().listen(logins);
        review();
    }

    void close() {
        listening.close();
        lowerGuard();
    }

    FallbackAccess welcome() {
        if (guarding != null) {
            return FallbackAccess.NOBODY;
        }
        return settings.protectedMode.get() ? FallbackAccess.LOCAL_CLIENTS : FallbackAccess.EVERYBODY;
    }

    RuleReader reader() {
        return new RuleReader(
                new Vocabulary(server.commands())::check, settings.channelDefault.get() == ChannelDefault.ALLCHANNELS);
    }

    @Nullable
    UserFile file() {
        String name = settings.file.get();
        return name.isEmpty()
                ? null
                : new UserFile(server.settings().directory().resolve(name));
    }

    /** The users of the ACL file, or else of the config file. */
    List<User> configuredUsers() throws StartupException {
        List<List<String>> lines = settings.users.get();
        UserFile file = file();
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
        Declarations declarations = new Declarations(reader());
        List<String> faults = new ArrayList<>();
        for (int index = 0; index < lines.size(); index++) {
            List<String> words = lines.get(index).stream().map(Latin1::fromText).toList();
            String fault = declarations.add(words);
            if (fault != null) {
                String hint = Declarations.hintOnSpaces(words);
                faults.add(server.settings().originOf(settings.users, index) + ": bad 'user': " + Latin1.toText(fault)
                        + (hint.isEmpty() ? "" : "." + hint));
            }
        }
        StartupException.throwIfAny(faults);
        return withDefaultUser(declarations.users());
    }

    /** What {@code CONFIG REWRITE} makes of the file's {@code user} lines. */
    List<List<String>> configLines(List<List<String>> written) {
        return file() != null
                ? List.of()
                : new UserLines(written, reader(), server.settings().afterRestart(settings.password))
                        .updatedTo(roster.sorted());
    }

    void setDefaultPassword(String password) {
        roster.put(roster.defaultUser().withPassword(password));
        review();
    }

    void put(User user, Call call) {
        roster.put(user);
        changed(user.name::equals, call);
    }

    /** Returns how many there were. The default user must not be among them. */
    long remove(Set<String> names, Call call) {
        long removed = names.stream().filter(roster::remove).count();
        changed(names::contains, call);
        return removed;
    }

    void load(UserFile file, Call call) throws IOException {
        roster.replaceAll(withDefaultUser(file.read(reader())));
        changed(name -> true, call);
    }

    /** A server with {@code requirepass} is never left open by a file that forgets or overrules it. */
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
        review();
        logins.dismissOutlaws(names, SystemSession.of(call));
    }

    /** The guard is up only while there is something to guard, since it adds to the cost of every command. */
    private void review() {
        if (!doorman.review()) {
            lowerGuard();
        } else if (guarding == null) {
            guarding = server.guard(doorman);
        }
        logins.reviewRestrictions();
    }

    private void lowerGuard() {
        if (guarding != null) {
            guarding.close();
            guarding = null;
        }
    }
}
