package io.mortise.core.dispatch;

import io.mortise.core.front.Conversation;
import io.mortise.core.front.Lane;
import io.mortise.core.front.Link;
import io.mortise.core.keyspace.Statistics.Counter;
import io.mortise.core.keyspace.Step;
import io.mortise.core.memory.Heap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One I/O thread, with what its sessions use in turn: a desk, a companion, and a list of held replies. */
final class IoLane implements Lane {

    private static final Logger LOG = LoggerFactory.getLogger(IoLane.class);

    final Desk desk;
    final Companion companion;
    final HeldReplies held;
    final Set<Pipeline> pipelines = new HashSet<>();
    private final ScheduledExecutorService thread;

    IoLane(Dispatch dispatch, ScheduledExecutorService thread) {

        this.thread = thread;
        this.desk = new Desk(dispatch, new Step(dispatch.databases));
        this.companion = new Companion(dispatch);
        this.held = new HeldReplies(dispatch.databases.journal(), this::execute);
    }

    @Override
    public Conversation connect(Link link) {
        desk.step().count(Counter.TOTAL_CONNECTIONS_RECEIVED);
        Pipeline pipeline = new Pipeline(this, link);
        pipelines.add(pipeline);
        if (desk.dispatch().sessions.connected().size()
                > desk.dispatch().settings.maxClients.get()) {
            desk.step().count(Counter.REJECTED_CONNECTIONS);
            pipeline.turnAway("ERR max number of clients reached");
        }
        return pipeline;
    }

    @Override
    public void countInput(int bytes) {
        desk.step().count(Counter.TOTAL_NET_INPUT_BYTES, bytes);
        desk.step().count(Counter.TOTAL_READS_PROCESSED);
    }

    @Override
    public int clientLimit() {
        return desk.dispatch().clientLimit;
    }

    @Override
    public boolean hasRoom(long bytes) {
        return bytes < Heap.LARGE || desk.dispatch().budget.heap().hasRoomForBuffer(bytes);
    }

    /** Has the limits that depend on time checked each second. */
    void startPatrol() {
        Future<?> unused = thread.scheduleWithFixedDelay(this::patrol, 1, 1, TimeUnit.SECONDS);
    }

    private void patrol() {
        List.copyOf(pipelines).forEach(Pipeline::patrol);
        desk.dispatch().buffers.patrol(desk.step());
    }

    /** Runs the task on the lane's thread, later. Safe from anywhere. */
    void execute(Runnable task) {
        try {
            thread.execute(task);
        } catch (RejectedExecutionException e) {
            LOG.debug("Dropped a task for a lane that has closed, with all its sessions", e);
        }
    }

    /**
     * Has every session that waits for a lock, or for the companion, try again. Since this runs on the lane's thread,
     * a session that begins to wait later has seen whatever was declared before.
     */
    void stopWaiting() {
        companion.recall();
        List.copyOf(pipelines).forEach(Pipeline::unpark);
    }

    Future<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return thread.schedule(task, delay, unit);
    }
}
