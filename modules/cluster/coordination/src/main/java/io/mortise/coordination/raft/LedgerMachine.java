package io.mortise.coordination.raft;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.io.MD5Hash;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.util.LifeCycle;
import org.apache.ratis.util.MD5FileUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The ledger as Ratis's state machine. */
final class LedgerMachine extends BaseStateMachine {

    private static final Logger LOG = LoggerFactory.getLogger(LedgerMachine.class);

    private final Ledger ledger;
    private final SimpleStateMachineStorage storage = new SimpleStateMachineStorage();
    private volatile LifeCycle.State state = LifeCycle.State.RUNNING;

    private volatile boolean logFailed;

    /** Where Ratis receives the leader's snapshot. */
    private volatile @Nullable Path arrivals;

    LedgerMachine(Ledger ledger) {
        this.ledger = ledger;
    }

    @Override
    public void initialize(RaftServer server, RaftGroupId group, RaftStorage files) throws IOException {
        super.initialize(server, group, files);
        storage.init(files);
        arrivals = files.getStorageDir().getTmpDir().toPath();
        reinitialize();
    }

    /**
     * Ratis pauses the machine when it has received the leader's snapshot. It goes on to move that in place and to delete
     * the old snapshots and the log, without having synced it.
     */
    @Override
    public void pause() {
        try {
            Folder.syncAll(requireNonNull(arrivals));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        state = LifeCycle.State.PAUSED;
    }

    @Override
    public void reinitialize() throws IOException {
        SingleFileSnapshotInfo snapshot = storage.loadLatestSnapshot();
        if (snapshot != null) {
            FileInfo file = snapshot.getFile();
            if (snapshot.hasMd5()) {
                MD5FileUtil.verifySavedMD5(
                        file.getPath().toFile(),
                        MD5FileUtil.computeMd5ForFile(file.getPath().toFile()));
            }
            // The folder of a snapshot that was just received has been renamed.
            Folder.sync(file.getPath().resolveSibling(".."));
            ledger.restore(Files.readAllBytes(file.getPath()));
            setLastAppliedTermIndex(snapshot.getTermIndex());
        }
        state = LifeCycle.State.RUNNING;
    }

    @Override
    public void notifyLogFailed(Throwable cause, @Nullable LogEntryProto entry) {
        if (!logFailed) {
            LOG.warn("Cannot write the group's log, which will be opened again: {}", cause.toString());
        }
        logFailed = true;
    }

    /** Whether a write to the log has failed. Ratis then runs on, but fails every later one. */
    boolean hasLogFailed() {
        return logFailed;
    }

    @Override
    public LifeCycle.State getLifeCycleState() {
        return state;
    }

    @Override
    public StateMachineStorage getStateMachineStorage() {
        return storage;
    }

    @Override
    public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
        LogEntryProto entry = transaction.getLogEntry();
        ledger.apply(
                entry.getIndex(), entry.getStateMachineLogEntry().getLogData().toByteArray());
        updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
        return CompletableFuture.completedFuture(Message.EMPTY);
    }

    @Override
    public long takeSnapshot() throws IOException {
        TermIndex last = getLastAppliedTermIndex();
        if (ledger.isClosed()) {
            // It may have dropped entries that Ratis counts as applied.
            throw new IOException("This member has left or stopped");
        }
        File file = storage.getSnapshotFile(last.getTerm(), last.getIndex());
        Folder.replace(file.toPath(), ledger.snapshot());
        MD5Hash digest = MD5FileUtil.computeAndSaveMd5ForFile(file);
        storage.updateLatestSnapshot(new SingleFileSnapshotInfo(new FileInfo(file.toPath(), digest), last));
        return last.getIndex();
    }
}
