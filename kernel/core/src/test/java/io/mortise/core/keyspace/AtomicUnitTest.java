package io.mortise.core.keyspace;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.core.bundle.Owners;
import io.mortise.core.journal.JournalBuffer;
import io.mortise.core.journal.KernelJournal;
import io.mortise.core.lock.Gate;
import io.mortise.core.lock.ThreadLocks;
import io.mortise.core.statistics.ThreadCounters;
import io.mortise.spi.session.Worker;
import java.time.Instant;
import org.junit.jupiter.api.Test;

final class AtomicUnitTest {

    private long time = 1_000_000;
    private final AtomicUnit unit = new AtomicUnit(
            new JournalBuffer(new KernelJournal(new Owners()), false),
            new KeyListeners(),
            new ServerClock(() -> Instant.ofEpochMilli(time)),
            new ThreadCounters(),
            new ReadyKeys(new ThreadLocks(new Gate())),
            Worker.Purpose.NEW_WRITES);

    @Test
    void aNearExpiryTimeIsJudgedByTheExactClock() {
        unit.beginTurn();
        time += 11;

        assertThat(unit.hasPassed(time - 1)).isTrue();
        assertThat(unit.hasPassed(time)).isFalse();
    }

    @Test
    void aKeyThatWasAliveStaysAliveHoweverLongTheUnitTakes() {
        long expiry = time + 5000;
        unit.beginTurn();
        assertThat(unit.hasPassed(expiry)).isFalse();

        time += 60_000;
        unit.beginTurn();
        assertThat(unit.hasPassed(expiry)).isFalse();
        assertThat(unit.now()).isEqualTo(expiry);

        unit.afterCommit();
        assertThat(unit.hasPassed(expiry)).isTrue();
    }
}
