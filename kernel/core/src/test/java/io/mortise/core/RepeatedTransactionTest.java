package io.mortise.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.host.StartupException;
import io.mortise.spi.session.Worker;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A replica learns from a transaction's errors that it differs from its primary, so nothing may crowd those out. */
class RepeatedTransactionTest {

    @Test
    void itsReplyHasTheErrorsAndNoneOfTheData() throws StartupException {
        try (Rig rig = new Rig(
                        Rig.write("large").handler(call -> call.reply().bulk(Bytes.wrap(new byte[1 << 20]))),
                        Rig.write("fail").handler(call -> {
                            throw CommandException.noSuchKey();
                        }),
                        Rig.write("block").handler(call -> {
                            call.reply().array(3);
                            Stream.of("large", "fail", "large").map(Rig::words).forEach(call::run);
                        }));
                Worker follower = rig.server.worker(Worker.Purpose.REPLICATION)) {
            assertThat(follower.run(Rig.words("block"))).hasToString("*3\r\n$-1\r\n-ERR no such key\r\n$-1\r\n");
        }
    }
}
