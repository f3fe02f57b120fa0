package io.mortise.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.Extension;
import io.mortise.api.Handover;
import io.mortise.api.Server;
import io.mortise.api.command.Command;
import io.mortise.api.host.StartupException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HandoverTest {

    private final List<String> calls = new CopyOnWriteArrayList<>();
    private Rig rig;

    @BeforeEach
    void start() throws StartupException {
        rig = new Rig(new Version(1, false), List.of(), List.of(), version(1));
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void theNewVersionGetsTheStateAfterItHasStarted() throws StartupException {
        upgrade(2, false);

        assertThat(calls).containsExactly("1 starts", "1 takes {}", "2 starts", "1 hands over", "2 takes {from=1}");
        assertThat(rig.connect().call("version")).isEqualTo(":2");
    }

    @Test
    void theOldVersionTakesItsStateBackIfTheNewOneRefuses() {
        assertThatThrownBy(() -> upgrade(2, true)).hasMessage("the lock is taken");

        assertThat(calls).endsWith("1 hands over", "2 takes {from=1}", "1 takes {from=1}", "2 stops");
        assertThat(rig.connect().call("version")).isEqualTo(":1");
    }

    private void upgrade(int number, boolean refuses) throws StartupException {
        rig.server
                .extensions()
                .add(new InstalledExtension(
                        new Version(number, refuses), "test", number, List.of(version(number)), List.of()));
    }

    private static Command version(int number) {
        return Rig.write("version").handler(call -> call.reply().integer(number));
    }

    private final class Version implements Extension, Handover {

        private final int number;
        private final boolean refuses;

        Version(int number, boolean refuses) {
            this.number = number;
            this.refuses = refuses;
        }

        @Override
        public void start(Server server) {
            calls.add(number + " starts");
        }

        @Override
        public Map<String, Object> handOver() {
            calls.add(number + " hands over");
            return Map.of("from", number);
        }

        @Override
        public void takeOver(Map<String, Object> state) throws StartupException {
            calls.add(number + " takes " + state);
            if (refuses) {
                throw new StartupException("the lock is taken");
            }
        }

        @Override
        public void stop() {
            calls.add(number + " stops");
        }
    }
}
