package io.mortise.distribution.differential;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.Engine;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

@WithServers
@NeedsPeer
final class DifferentialIT {
    /** The data is compared, then dropped, after this many commands, so that a fault is found near its cause. */
    private static final int ROUND_LENGTH = 750;

    @TestFactory
    List<DynamicTest> repliesAndDataEqualTheReferences(Servers servers) {
        long seed = TestOptions.seed();
        List<DynamicTest> tests = new ArrayList<>();
        for (FamilySelection mix : FamilySelection.all().stream()
                .filter(each -> TestOptions.selects(each.name()))
                .toList()) {
            for (Engine engine : Engine.values()) {
                for (int protocol : List.of(2, 3)) {
                    for (boolean smallThresholds : engine.smallThresholds()) {
                        Run run = new Run(mix, engine, protocol, smallThresholds, seed, TestOptions.length());
                        tests.add(dynamicTest(run.toString(), () -> run.verify(servers)));
                    }
                }
            }
        }
        return tests;
    }

    private record Run(
            FamilySelection mix, Engine engine, int protocol, boolean smallThresholds, long seed, int length) {
        void verify(Servers servers) {
            SeededRandom dice = new SeededRandom(seed * 4 + (protocol - 2) + (smallThresholds ? 2 : 0));
            for (int left = length; left > 0; left -= ROUND_LENGTH) {
                playRound(servers.peer(mix.reference()), servers.mortise(engine), dice, Math.min(left, ROUND_LENGTH));
            }
        }

        private void playRound(ServerProcess reference, ServerProcess mortise, SeededRandom dice, int commands) {
            try (ServerPair players = new ServerPair(reference, mortise);
                    ServerPair observers = new ServerPair(reference, mortise);
                    ServerPair subscribers = new ServerPair(reference, mortise)) {
                if (protocol == 3) {
                    players.require("HELLO", protocol);
                }
                if (smallThresholds) {
                    mix.smallThresholds().forEach((name, value) -> players.require("CONFIG", "SET", name, value));
                }
                Round round = new Round(players, new KeyspaceEvents(subscribers, mix.reference()), mix, dice);
                try {
                    round.play(commands);
                    new StateComparison(observers).verify();
                } catch (ReplyMismatch difference) {
                    throw new AssertionError(report(difference, round), difference);
                }
            }
        }

        private String report(ReplyMismatch difference, Round round) {
            return """
                    %s differs from %s
                    %s
                    It came after:
                    %s
                    Replay: mvn verify -Dit.test=DifferentialIT -Dfamily=%s -Dseed=%d -Dlength=%d
                    """.formatted(
                            this,
                            mix.reference(),
                            difference.getMessage(),
                            round.historyOf(difference.request()),
                            mix.name(),
                            seed,
                            length);
        }

        @Override
        public String toString() {
            return "%s on %s in RESP%d with %s thresholds"
                    .formatted(mix.name(), engine, protocol, smallThresholds ? "small" : "default");
        }
    }
}
