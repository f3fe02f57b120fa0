package io.mortise.delayedqueue;

import io.mortise.api.Extension;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Wait;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.value.ValueType;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The commands of a queue whose jobs can be taken only once they are due. */
@Component
public final class DelayedQueue implements Extension {

    private static final Family FAMILY = Family.of("delayed-queue");
    private static final KeySpec POPPED = KeySpec.at(1, KeyFlag.READ_WRITE, KeyFlag.ACCESS, KeyFlag.DELETE);

    private final WakeUps wakeUps = new WakeUps();

    @Override
    public List<DataType> dataTypes() {
        return List.of(Jobs.TYPE);
    }

    @Override
    public List<Command> commands() {
        return List.of(
                FAMILY.command("DQ.ADD", "key milliseconds:integer job")
                        .summary("Adds a job that is due after the delay, and returns the number of jobs.")
                        .arity(4)
                        .flags(Flag.WRITE, Flag.DENY_OOM, Flag.FAST)
                        .keys(KeySpec.at(1, KeyFlag.READ_WRITE, KeyFlag.INSERT))
                        .handler(DelayedQueue::add),
                FAMILY.command("DQ.POP", "key")
                        .summary("Removes and returns the job that has been due longest, or null if none is due.")
                        .arity(2)
                        .flags(Flag.WRITE, Flag.FAST)
                        .keys(POPPED)
                        .handler(DelayedQueue::pop),
                FAMILY.command("DQ.BPOP", "key timeout:double")
                        .summary(
                                "Like DQ.POP, but waits up to that many seconds for a job. A timeout of 0 waits forever.")
                        .arity(3)
                        .flags(Flag.WRITE, Flag.BLOCKING)
                        .keys(POPPED)
                        .handler(this::popOrBlock),
                FAMILY.command("DQ.COUNT", "key")
                        .summary("Returns how many jobs are due, and how many there are.")
                        .arity(2)
                        .flags(Flag.READ_ONLY, Flag.FAST)
                        .keys(KeySpec.at(1, KeyFlag.READ))
                        .handler(DelayedQueue::count));
    }

    private static void add(Call call) {
        long delay = call.integerIn(2, 0, Long.MAX_VALUE - call.now(), "ERR delay is negative or out of range");
        Jobs jobs = Jobs.of(call);
        jobs.add(call.now() + delay, call.bytes(3));
        call.reply().integer(jobs.map().size());
    }

    private static void pop(Call call) {
        Jobs jobs = Jobs.of(call);
        if (jobs.countDue(call.now()) > 0) {
            jobs.popFirst(call.reply());
        } else {
            call.reply().nil();
        }
    }

    /** The server runs this again after each write to the key, after the key's timer, and after an upgrade. */
    private void popOrBlock(Call call) {
        long deadline = Wait.deadlineInSeconds(call, 2);
        Jobs jobs = Jobs.of(call);
        if (jobs.countDue(call.now()) > 0) {
            jobs.popFirst(call.reply());
            return;
        }
        if (!jobs.map().isEmpty() && call.canBlock()) {
            wakeUps.request(call, jobs.firstDueTime());
        }
        call.blockOrTimeOut(new Wait(List.of(call.key(1)), ValueType.MODULE, deadline));
    }

    private static void count(Call call) {
        Jobs jobs = Jobs.of(call);
        call.reply().array(2);
        call.reply().integer(jobs.countDue(call.now()));
        call.reply().integer(jobs.map().size());
    }
}
