package io.mortise.core;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Server;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Words;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.host.StartupException;
import io.mortise.api.net.Tls;
import io.mortise.api.setting.Settings;
import io.mortise.core.frontend.ClientSocket;
import io.mortise.core.frontend.FrontEnd;
import io.mortise.core.frontend.IoThread;
import io.mortise.core.frontend.RequestSink;
import io.mortise.core.store.EngineRegistry;
import io.mortise.engines.heap.HeapEngine;
import io.mortise.spi.session.Worker;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A kernel on the heap engine with no sockets. Each client has an I/O thread of its own. */
final class Rig implements FrontEnd, AutoCloseable {

    final RunningServer server;
    final EngineRegistry engines = new EngineRegistry();

    /** Completes when the kernel asks to be stopped. A client may see the effects of that a little earlier. */
    final CompletableFuture<Void> stopRequested = new CompletableFuture<>();

    private final List<ScheduledExecutorService> threads = new ArrayList<>();
    private IoThreads kernel;

    Rig(Command... commands) throws StartupException {
        this(new Extension() {}, List.of(), List.of(), commands);
    }

    /** One with an extension, more engines, and flags for the settings. */
    Rig(Extension extension, List<StorageEngine> others, List<String> flags, Command... commands)
            throws StartupException {
        engines.add(new HeapEngine());
        others.forEach(engines::add);
        List<String> arguments = new ArrayList<>(flags);
        arguments.addAll(List.of("--databases", "4"));
        InstalledExtension installed =
                new InstalledExtension(extension, "test", 1, List.of(commands), extension.settings());
        KernelInstance instance =
                new KernelInstance("test", engines, List.of(installed), arguments, () -> stopRequested.complete(null));
        server = instance.server();
        instance.start(this);
    }

    /** A write command of any arity, all of whose arguments are keys. */
    static Command.Builder write(String name) {
        return Family.of("test")
                .command(name, "")
                .summary("For a test.")
                .arity(-1)
                .flags(Flag.WRITE)
                .keys(KeySpec.from(1, KeyFlag.READ_WRITE));
    }

    static List<Bytes> words(String line) {
        return Words.split(Bytes.of(line));
    }

    @Override
    public Tls prepareTls(Settings settings) {
        return null;
    }

    @Override
    public int open(Server unused, IoThreads opened) {
        kernel = opened;
        return 0;
    }

    Client connect() {
        ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
        threads.add(thread);
        return new Client(thread, kernel.open(thread, () -> {}));
    }

    /** Runs the handler under the gate. */
    void apply(Handler handler) {
        try (Worker worker = server.worker(Worker.Purpose.NEW_WRITES)) {
            worker.apply(handler);
        }
    }

    /** Stops the I/O threads, as a front end does, and with them the server. */
    @Override
    public void close() {
        if (kernel != null) {
            kernel = null;
            threads.forEach(ExecutorService::shutdownNow);
            server.stop();
        }
    }

    /** A connection whose replies are read as text, a write at a time. */
    static final class Client implements ClientSocket {

        private final ScheduledExecutorService thread;
        private final IoThread ioThread;
        private final RequestSink sink;
        volatile boolean reading = true;
        private final BlockingQueue<String> output = new LinkedBlockingQueue<>();

        private Client(ScheduledExecutorService thread, IoThread ioThread) {
            this.thread = thread;
            this.ioThread = ioThread;
            this.sink = CompletableFuture.supplyAsync(() -> ioThread.connect(this), thread)
                    .join();
        }

        /** Another connection on the same thread. */
        Client neighbour() {
            return new Client(thread, ioThread);
        }

        void send(String... lines) {
            ByteBuffer input = ByteBuffer.wrap((String.join("\r\n", lines) + "\r\n").getBytes(StandardCharsets.UTF_8));
            thread.execute(() -> sink.received(input::get, input.remaining()));
        }

        String call(String line) {
            send(line);
            return read();
        }

        String read() {
            try {
                return requireNonNull(output.poll(20, TimeUnit.SECONDS), "no reply came");
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }

        /** Whether nothing has come once the I/O thread has done all that it can. */
        boolean isSilent() {
            for (int turn = 0; turn < 6; turn++) {
                CompletableFuture.runAsync(() -> {}, thread).join();
            }
            return output.isEmpty();
        }

        void hangUp() {
            thread.execute(sink::endOfInput);
        }

        @Override
        public void send(Bytes bytes) {
            output.add(bytes.toString().replace("\r\n", " ").strip());
        }

        @Override
        public String remoteAddress() {
            return "client";
        }

        @Override
        public String localAddress() {
            return "server";
        }

        @Override
        public void setReading(boolean wanted) {
            reading = wanted;
        }

        @Override
        public boolean isCongested() {
            return false;
        }

        @Override
        public long pendingOutput() {
            return 0;
        }

        @Override
        public void close() {
            output.add("closed");
        }

        @Override
        public void abort() {
            output.add("aborted");
        }
    }
}
