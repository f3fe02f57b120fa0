package io.mortise.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import io.mortise.api.host.StartupException;
import io.mortise.api.session.Users;
import io.mortise.spi.access.AccessProvider;
import io.mortise.spi.access.AccessProvider.FallbackAccess;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AclHandoffTest {

    private final Rig rig =
            new Rig(Rig.write("ping").handler(call -> call.reply().ok()));
    private final Rig.Client client = rig.connect();
    private final ExtensionRegistry extensions = rig.server.extensions();

    AclHandoffTest() throws StartupException {}

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void aSuccessorThatFailsLeavesTheChargeWhereItIs() throws StartupException {
        Version first = add(new Version(1, FallbackAccess.NOBODY));
        Version second = new Version(2, FallbackAccess.NOBODY);
        second.fails = true;

        assertThatThrownBy(() -> add(second)).hasMessageContaining("on purpose");

        assertThat(first.inCharge).isTrue();
        assertThat(client.call("version")).isEqualTo(":1");
    }

    @Test
    void theChargeReturnsToAnOlderVersionWithTheNewerOnesState() throws StartupException {
        Version first = add(new Version(1, FallbackAccess.NOBODY));
        Version second = add(new Version(2, FallbackAccess.NOBODY));
        assertThat(first.inCharge).isFalse();

        extensions.remove(second);

        assertThat(first.inCharge).isTrue();
        assertThat(first.inherited).containsEntry("from", "2");
    }

    @Test
    void nobodyGetsInIfTheOlderVersionCannotTakeTheChargeBack() throws StartupException {
        Version first = add(new Version(1, FallbackAccess.NOBODY));
        Version second = add(new Version(2, FallbackAccess.NOBODY));
        first.fails = true;

        extensions.remove(second);

        assertThat(client.call("ping")).startsWith("-DENIED");
    }

    @Test
    void protectedModeOutlastsTheAuthority() throws StartupException {
        extensions.remove(add(new Version(1, FallbackAccess.LOCAL_CLIENTS)));

        assertThat(client.call("ping")).isEqualTo("+OK");
        assertThat(rig.connect().read()).startsWith("-DENIED");
    }

    @Test
    void theServerDoesNotStartWithoutAnAuthorityThatIsAPlugin() {
        StartupException cause = new StartupException("on purpose");

        assertThatThrownBy(() -> plugin(new Version(1, FallbackAccess.NOBODY)).leaveOut(cause))
                .isSameAs(cause);
    }

    private static InstalledExtension plugin(Extension extension) {
        return InstalledExtension.of(extension, "access", 1).optional(reason -> {});
    }

    private Version add(Version version) throws StartupException {
        extensions.add(InstalledExtension.of(version, "access", version.number));
        return version;
    }

    private static final class Version implements AccessProvider {

        private final int number;
        private final FallbackAccess welcome;
        private Map<String, String> inherited;
        private boolean inCharge;
        private boolean fails;

        Version(int number, FallbackAccess welcome) {
            this.number = number;
            this.welcome = welcome;
        }

        @Override
        public List<Command> commands() {
            return List.of(Rig.write("version").handler(call -> call.reply().integer(number)));
        }

        @Override
        public void startEnforcing(Map<String, String> state) {
            if (fails) {
                throw new IllegalStateException("on purpose");
            }
            inherited = state;
            inCharge = true;
        }

        @Override
        public Users users() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void commandsChanged() {}

        @Override
        public Handoff handoff() {
            return new Handoff(Map.of("from", Integer.toString(number)), welcome);
        }

        @Override
        public void stopEnforcing() {
            inCharge = false;
        }
    }
}
