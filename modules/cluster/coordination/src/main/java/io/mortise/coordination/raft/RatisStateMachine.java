package io.mortise.coordination.raft;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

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
import org.apache.ratis.server.raftlog.RaftLog;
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

/** Adapts the {@link ReplicatedState} to Ratis's state machine interface. */
final class RatisStateMachine extends BaseStateMachine {

    private final ReplicatedState replicated;
    private final SimpleStateMachineStorage storage = new SimpleStateMachineStorage();
    private volatile LifeCycle.State state = LifeCycle.State.RUNNING;

    private volatile @Nullable String logFailure;

    /** Where Ratis receives the leader's snapshot. */
    private volatile @Nullable Path incomingSnapshots;

    RatisStateMachine(ReplicatedState replicated) {
        this.replicated = replicated;
    }

    @Override
    public void initialize(RaftServer server, RaftGroupId group, RaftStorage files) throws IOException {
        super.initialize(server, group, files);
        storage.init(files);
        incomingSnapshots = files.getStorageDir().getTmpDir().toPath();
        reinitialize();
    }

    /**
     * Syncs a received snapshot. Ratis calls this when the leader's snapshot has arrived. It then moves the snapshot
     * into place and deletes the old snapshots and the log, without syncing it first.
     */
    @Override
    public void pause() {
        try {
            MemberFiles.syncAll(requireNonNull(incomingSnapshots));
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
            MemberFiles.sync(file.getPath().resolveSibling(".."));
            byte[] content = Files.readAllBytes(file.getPath());
            unlessUnreadable(() -> replicated.restore(content));
            setLastAppliedTermIndex(snapshot.getTermIndex());
        }
        state = LifeCycle.State.RUNNING;
    }

    @Override
    public void notifyLogFailed(Throwable cause, @Nullable LogEntryProto entry) {
        logFailure = requireNonNullElse(logFailure, cause.toString());
    }

    /** Why a write to the log has failed, or null. Ratis then runs on, but fails every later one. */
    @Nullable
    String logFailure() {
        return logFailure;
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
        unlessUnreadable(() -> replicated.apply(
                entry.getIndex(), entry.getStateMachineLogEntry().getLogData().toByteArray()));
        updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
        return CompletableFuture.completedFuture(Message.EMPTY);
    }

    /** Ratis would close at an exception. So the voter goes on keeping the log, which the next version applies. */
    private void unlessUnreadable(Runnable change) {
        try {
            change.run();
        } catch (RuntimeException e) {
            if (!replicated.isStuck()) {
                throw e;
            }
        }
    }

    @Override
    public long takeSnapshot() throws IOException {
        TermIndex last = getLastAppliedTermIndex();
        if (replicated.isClosed()) {
            // It may have dropped entries that Ratis counts as applied.
            throw new IOException("This member has left or stopped");
        }
        if (replicated.isStuck()) {
            return RaftLog.INVALID_LOG_INDEX;
        }
        File file = storage.getSnapshotFile(last.getTerm(), last.getIndex());
        MemberFiles.replace(file.toPath(), replicated.snapshot());
        MD5Hash digest = MD5FileUtil.computeAndSaveMd5ForFile(file);
        storage.updateLatestSnapshot(new SingleFileSnapshotInfo(new FileInfo(file.toPath(), digest), last));
        return last.getIndex();
    }
}
