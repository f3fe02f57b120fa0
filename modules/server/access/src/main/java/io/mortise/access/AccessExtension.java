package io.mortise.access;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.command.Command;
import io.mortise.api.host.StartupException;
import io.mortise.api.session.Users;
import io.mortise.api.setting.Setting;
import io.mortise.spi.SystemServer;
import io.mortise.spi.access.AccessProvider;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Publishes {@code AUTH} and {@code ACL}, and enforces the rules while it is the kernel's active access provider. */
@Component(service = Extension.class)
public final class AccessExtension implements AccessProvider {

    private final AccessSettings settings = new AccessSettings();
    private volatile @Nullable AccessControl control;
    private volatile boolean hasUsers;

    public AccessExtension() {
        settings.password.onChange(password -> control().setDefaultPassword(password));
        // A sentinel rewrites its config file at start-up, before the users have been read.
        settings.users.savedFrom(written -> hasUsers ? control().configLines(written) : written);
    }

    @Override
    public List<Setting<?>> settings() {
        return settings.all();
    }

    @Override
    public List<Command> commands() {
        return Stream.of(
                        new AuthCommands(this::control).commands(),
                        new AclEditCommands(this::control).commands(),
                        new AclReadCommands(this::control).commands())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public void start(SystemServer server) {
        control = new AccessControl(server, settings);
    }

    @Override
    public void startEnforcing(Map<String, String> state) throws StartupException {
        control().open(state.isEmpty() ? control().configuredUsers() : AclHandoff.read(state, settings));
        hasUsers = true;
    }

    @Override
    public Users users() {
        return control().aclGuard;
    }

    @Override
    public void commandsChanged() {
        control().userTable.clearDecisions();
    }

    @Override
    public Handoff handoff() {
        return new Handoff(
                AclHandoff.write(control().userTable.sorted(), settings),
                control().welcome());
    }

    @Override
    public void stopEnforcing() {
        control().close();
    }

    @Override
    public void report(Report report) {
        control().log.report(report);
    }

    @Override
    public void resetStatistics() {
        control().log.resetCounts();
    }

    private AccessControl control() {
        return requireNonNull(control);
    }
}
