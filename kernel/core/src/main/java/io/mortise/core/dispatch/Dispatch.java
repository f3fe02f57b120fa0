package io.mortise.core.dispatch;

import io.mortise.api.Server;
import io.mortise.api.Subscription;
import io.mortise.api.cluster.Routing;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandObserver;
import io.mortise.api.command.Guard;
import io.mortise.api.session.Sessions;
import io.mortise.api.session.Worker;
import io.mortise.api.storage.Staging;
import io.mortise.core.bundle.Owner;
import io.mortise.core.front.FrontEnd;
import io.mortise.core.front.Lane;
import io.mortise.core.keyspace.Budget;
import io.mortise.core.keyspace.Databases;
import io.mortise.core.lock.GateLoan;
import io.mortise.core.setting.ClientSettings;
import io.mortise.core.table.Table;
import io.mortise.core.wire.RespWriter;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** What all lanes share: the data, the sessions and the current command table. */
public final class Dispatch implements FrontEnd.Lanes {

    /** The error for what comes too late. */
    public static final String STOPPING = "ERR the server is shutting down";

    final Server server;
    final Databases databases;
    final Budget budget;
    final ClientSettings settings;
    final ClientBuffers buffers;
    final @Nullable KernelRouting routing;
    final Busy busy = new Busy();
    final Guards guards = new Guards();
    final Observers observers = new Observers();
    final Postponements postponements = new Postponements();
    final SessionRegistry sessions;
    final GateLoan gateLoan = new GateLoan();

    /** The most that one client may have waiting in either direction: a quarter of the heap. */
    final int clientLimit = (int) Math.min(Runtime.getRuntime().maxMemory() / 4, RespWriter.NO_LIMIT);

    private final List<IoLane> lanes = new CopyOnWriteArrayList<>();
    private volatile boolean workerWritesEnded;
    private volatile Table table = new Table(List.of());

    public Dispatch(Server server, Databases databases, ClientSettings settings, boolean clustered) {
        this.routing = clustered ? new KernelRouting(this) : null;
        this.server = server;
        this.sessions = new SessionRegistry(databases.owners());
        this.databases = databases;
        this.budget = databases.budget();
        this.settings = settings;
        this.buffers = new ClientBuffers(sessions, budget.heap());
    }

    public @Nullable Routing routing() {
        return routing;
    }

    public Table table() {
        return table;
    }

    /** Swaps the table. The caller holds the gate, so no command of the old one is running. */
    public void serve(Table replacement) {
        table = replacement;
    }

    /** About how many bytes of requests and replies are kept for clients. */
    public long clientBytes() {
        return buffers.total();
    }

    public void limitClients(long bytes) {
        buffers.setQuota(bytes);
    }

    public Sessions sessions() {
        return sessions;
    }

    @Override
    public Lane open(ScheduledExecutorService thread) {
        IoLane lane = new IoLane(this, thread);
        lanes.add(lane);
        lane.startPatrol();
        return lane;
    }

    /** Ends the sessions that were still parked when the front end's threads ended, so that none keeps the gate. */
    public void endSessions() {
        lanes.forEach(lane -> List.copyOf(lane.pipelines).forEach(Pipeline::leaveGate));
        lanes.forEach(lane -> lane.companion.close());
        lanes.forEach(lane -> List.copyOf(lane.pipelines).forEach(Pipeline::end));
    }

    /** The error that requests get while the gate's owner is busy, or null. */
    public @Nullable String busyRefusal() {
        return busy.refusal();
    }

    /** For the gate's owner. Whoever waits already is called back to be refused. */
    Subscription declareBusy(String error) {
        busy.declare(error);
        lanes.forEach(lane -> lane.execute(lane::stopWaiting));
        return () -> busy.declare(null);
    }

    public Subscription guard(Guard guard) {
        return guards.add(guard);
    }

    public Subscription observe(CommandObserver observer) {
        return observers.add(observer);
    }

    public Subscription postpone(BiPredicate<Command, Arguments> rule) {
        return postponements.add(rule);
    }

    public Worker worker(Worker.Purpose purpose, Owner owner) {
        return new KernelWorker(this, purpose, null, owner);
    }

    /** Runs the action, for a caller that holds the gate, while plug-ins' workers may take their steps. */
    public void lendGateToPlugins(Runnable action) {
        gateLoan.during(action);
    }

    /** Refuses workers' new writes, which the final save would miss, or allows them again. The caller holds the gate. */
    public void setWorkerWritesEnded(boolean ended) {
        workerWritesEnded = ended;
    }

    /** The error for a new write of a worker, or null. */
    @Nullable
    String workerWriteRefusal() {
        return workerWritesEnded ? STOPPING : guards.workerWriteRefusal();
    }

    public Staging stage(Owner owner) {
        return new KernelStaging(this, owner);
    }
}
