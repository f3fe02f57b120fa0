package io.mortise.core;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.Saving;
import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.api.host.StartupException;
import io.mortise.api.keyspace.KeyListener;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.value.Expiry;
import io.mortise.spi.SystemCall;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import io.mortise.spi.command.CommandObserver;
import io.mortise.spi.journal.JournalSink;
import io.mortise.spi.memory.UseCounter;
import io.mortise.spi.routing.Routing;
import io.mortise.spi.session.SessionListener;
import io.mortise.spi.session.Worker;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A plug-in that throws, waits for itself or forgets to clean up harms only itself. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FaultyPluginTest {

    private static final Command PUT = Rig.write("PUT").flags(Flag.DENY_OOM).handler(call -> {
        call.keyspace().set(call.key(1), Bytes.of("v"), Expiry.NEVER);
        call.reply().status("OK");
    });

    private static final Command PUT_BRIEFLY = Rig.write("PUTBRIEFLY").handler(call -> {
        IntStream.range(1, call.count())
                .forEach(position -> call.keyspace().set(call.key(position), Bytes.of("v"), call.now() + 1));
        call.reply().status("OK");
    });

    private final List<String> events = new CopyOnWriteArrayList<>();

    @Test
    void everyObserverIsToldAndGetsItsOwnNumberBack() throws Exception {
        Command outer = Rig.write("OUTER").handler(call -> call.run(Rig.words("PUT k")));
        try (Rig rig = new Rig(PUT, outer)) {
            rig.server.observe(new Recorder(100));
            rig.server.observe(new Recorder(200));

            rig.connect().call("OUTER k");

            assertThat(events).containsExactly("put 101", "put 201", "outer 100", "outer 200");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"observer", "postponement", "sink", "keys", "sessions", "governor", "counter"})
    void aCallbackThatThrowsAnErrorFailsNoCommand(String callback) throws Exception {
        try (Rig rig = new Rig(PUT)) {
            add(rig, new SystemExtension() {
                @Override
                public void start(SystemServer server) {
                    switch (callback) {
                        case "observer" -> server.observe(broken(CommandObserver.class));
                        case "postponement" -> server.pauseClients((command, request) -> fail());
                        case "sink" -> server.journal().attach(broken(JournalSink.class));
                        case "keys" -> server.listen(broken(KeyListener.class));
                        case "sessions" -> server.sessions().listen(broken(SessionListener.class));
                        case "governor" -> server.memory().setEvictionPolicy(census -> fail() ? 0 : 1);
                        default -> server.memory().setUseCounter(broken(UseCounter.class));
                    }
                }
            });
            Rig.Client client = rig.connect();

            assertThat(client.call("PUT k")).isEqualTo("+OK");
            assertThat(client.call("UNKNOWN")).startsWith("-ERR unknown command");
            assertThat(client.call("PUT k")).isEqualTo("+OK");
        }
    }

    @Test
    void anExtensionThatThrowsInReportLosesOnlyItsOwnFields() throws Exception {
        try (Rig rig = new Rig()) {
            add(rig, new SystemExtension() {
                @Override
                public void report(Report report) {
                    report.add("broken", "half", 1);
                    throw new IllegalStateException("on purpose");
                }
            });
            add(rig, new SystemExtension() {
                @Override
                public void report(Report report) {
                    report.add("sound", "whole", 1);
                }
            });

            rig.apply(call -> rig.server.report(new Report() {
                @Override
                public boolean wants(String section) {
                    return true;
                }

                @Override
                public void add(String section, String field, Object value) {
                    events.add(field);
                }
            }));

            assertThat(events).contains("whole").doesNotContain("half");
        }
    }

    @Test
    void anExtensionThatThrowsFromEveryHookKeepsNoOtherFromHearingNorTheServerFromStopping() throws Exception {
        try (Rig rig = new Rig()) {
            add(rig, new SystemExtension() {
                @Override
                public void resetStatistics() {
                    fail();
                }

                @Override
                public void emptied(Call call) {
                    fail();
                }

                @Override
                public void prepareToStop(Saving saving) {
                    throw new IllegalStateException("on purpose");
                }

                @Override
                public void stop() {
                    fail();
                }
            });
            add(rig, new SystemExtension() {
                @Override
                public void resetStatistics() {
                    events.add("reset");
                }

                @Override
                public void emptied(Call call) {
                    events.add("emptied");
                }
            });

            rig.apply(call -> rig.server.resetStatistics());
            rig.apply(rig.server::announceEmptied);

            assertThat(events).containsExactly("reset", "emptied");
            assertThat(rig.server.shutdown().beginFromOutside(Saving.AS_CONFIGURED, false))
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatAWorkerWritesInPrepareToStopIsSaved(boolean onAnotherThread) throws Exception {
        Extension persistence = new SystemExtension() {
            @Override
            public void prepareToStop(Saving saving) {
                events.add("saved");
            }
        };
        Rig rig = new Rig(persistence, List.of(), List.of(), PUT);
        add(rig, new SystemExtension() {
            @Override
            public void prepareToStop(Saving saving) {
                if (onAnotherThread) {
                    CompletableFuture.runAsync(() -> events.add(run(rig, "PUT k")))
                            .join();
                } else {
                    events.add(run(rig, "PUT k"));
                }
            }
        });

        assertThat(rig.server.shutdown().beginFromOutside(Saving.AS_CONFIGURED, false))
                .isTrue();
        rig.close();

        assertThat(events).containsExactly("+OK", "saved");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWriteInStopIsRefusedAndAReadIsNot(boolean byShutdownCommand) throws Exception {
        try (Rig rig = new Rig(PUT)) {
            add(rig, new SystemExtension() {
                @Override
                public void stop() {
                    events.add(run(rig, "PUT k"));
                    try {
                        rig.apply(call -> call.keyspace().set(call.key(Bytes.of("k")), Bytes.of("v"), Expiry.NEVER));
                    } catch (CommandException e) {
                        events.add(e.reply().toString());
                    }
                    rig.apply(call -> events.add("keys: " + call.keyspace().size()));
                }
            });
            if (byShutdownCommand) {
                rig.server.shutdown().beginFromOutside(Saving.AS_CONFIGURED, false);
            }
        }
        assertThat(events)
                .containsExactly("-ERR the server is shutting down", "ERR the server is shutting down", "keys: 0");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWorkerWithinACommandThrowsInsteadOfWaitingForItself(boolean underTheGate) throws Exception {
        Rig rig = new Rig(
                PUT,
                Rig.write("NESTED")
                        .scope(underTheGate ? Scope.SERVER : Scope.KEYS)
                        .handler(call -> {
                            try (Worker worker = SystemServer.of(call).worker(Worker.Purpose.NEW_WRITES)) {
                                worker.run(Rig.words("PUT k"));
                            }
                        }));
        Rig.Client client = rig.connect();

        assertThat(client.call("NESTED k")).contains("use Call.worker");
        assertThat(client.call("PUT k")).isEqualTo("+OK");
        rig.close();
    }

    @Test
    void aBusyStateEndsWithTheHandlerThatDeclaredIt() throws Exception {
        Command forgetful = Rig.write("SLOW")
                .flags(Flag.LONG_RUNNING)
                .scope(Scope.SERVER)
                .handler(call -> {
                    SystemCall.of(call).declareBusy("BUSY for ever");
                    call.reply().status("OK");
                });
        try (Rig rig = new Rig(PUT, forgetful)) {
            Rig.Client client = rig.connect();
            client.call("SLOW k");

            assertThat(client.call("PUT k")).isEqualTo("+OK");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"suspendExpiry", "actAsReplica", "replayWorker", "enlistedWorker", "governor", "snapshot"})
    void aRegistrationEndsWithItsBundle(String registration) throws Exception {
        try (Rig rig = new Rig(PUT, PUT_BRIEFLY)) {
            Extension plugin = ForgetfulPlugin.load(registration, () -> {});
            add(rig, plugin);

            rig.server.extensions().remove(plugin);

            assertThat(rig.server.isReplica()).isFalse();
            assertThat(rig.server.sessions().all()).isEmpty();
            rig.connect().call("PUTBRIEFLY k");
            awaitKeyCount(rig, 0);
            assertThat(rig.connect().call("PUT k")).isEqualTo("+OK");
            rig.apply(call -> assertThat(rig.server.snapshots().begin()).isNotNull());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"onReview", "router"})
    void aRoutingHookEndsWithItsBundle(String registration) throws Exception {
        try (Rig rig = new Rig(new SystemExtension() {}, List.of(), List.of("--cluster-enabled", "yes"))) {
            Routing routing = requireNonNull(rig.server.routing());
            Extension plugin = ForgetfulPlugin.load(registration, () -> events.add("reviewed"));
            add(rig, plugin);

            rig.server.extensions().remove(plugin);

            rig.apply(call -> routing.routingChanged());
            assertThat(events).isEmpty();
            assertThat(routing.router().serves(0)).isFalse();
        }
    }

    @Test
    void closingASubscriptionTwiceEndsNobodyElses() throws Exception {
        try (Rig rig = new Rig()) {
            rig.server.actAsReplica();
            Subscription other = rig.server.actAsReplica();

            other.close();
            other.close();

            assertThat(rig.server.isReplica()).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"old-limit own-alias", "own-name limit", "own-name old-limit", "LIMIT own-alias"})
    void anotherSettingsNameOrAliasCannotBeClaimed(String nameAndAlias) throws Exception {
        Extension owner = withSetting("limit", "old-limit");
        try (Rig rig = new Rig(owner, List.of(), List.of())) {
            List<Bytes> claimed = Rig.words(nameAndAlias);

            assertThatThrownBy(() -> add(
                            rig,
                            withSetting(
                                    claimed.get(0).toString(), claimed.get(1).toString())))
                    .isInstanceOf(StartupException.class)
                    .hasMessageContaining("limit', which test has taken");
            assertThat(rig.server.settings().find("old-limit"))
                    .isSameAs(owner.settings().get(0));
        }
    }

    @Test
    void aSettingWhoseActionThrowsIsRefusedAndTheWholeChangeIsUndone() throws Exception {
        Extension sound = withSetting("limit", "old-limit");
        Setting<String> broken = Setting.of("broken", Format.text(), "").onChange(value -> fail());
        try (Rig rig = new Rig(sound, List.of(), List.of())) {
            Setting<?> limit = sound.settings().get(0);

            assertThat(rig.server.settings().change(Map.of(limit, "new", broken, "new")))
                    .isNotNull();
            assertThat(List.of(limit.text(), broken.text())).containsOnly("");
        }
    }

    @Test
    void anotherBundlesPlainCommandCannotBeGivenASubcommand() throws Exception {
        try (Rig rig = new Rig(PUT)) {
            assertThatThrownBy(() -> add(rig, new SystemExtension() {
                        @Override
                        public List<Command> commands() {
                            return List.of(Rig.write("PUT MORE").arity(-2).handler(call -> {}));
                        }
                    }))
                    .hasMessageContaining("'put' takes no subcommands");
            assertThat(rig.connect().call("PUT k")).isEqualTo("+OK");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void expiryGoesOnBesideAPartitionThatKeepsThrowing(boolean anError) throws Exception {
        TestEngine engine = new TestEngine();
        try (Rig rig = new Rig(new SystemExtension() {}, List.of(engine), List.of(), PUT_BRIEFLY)) {
            rig.apply(call -> rig.server.storage().open(0, engine, null));
            engine.onChores = partition -> {
                if (partition == 0 && (!anError || fail())) {
                    throw new IllegalStateException("on purpose");
                }
            };
            AtomicInteger stuck = new AtomicInteger();
            List<String> names =
                    IntStream.range(0, 200).mapToObj(number -> "k" + number).toList();
            rig.apply(call -> names.forEach(
                    name -> stuck.addAndGet(call.key(Bytes.of(name)).partition(64) == 0 ? 1 : 0)));

            rig.connect().call("PUTBRIEFLY " + String.join(" ", names));

            awaitKeyCount(rig, stuck.get());
        }
    }

    private static void add(Rig rig, Extension plugin) throws StartupException {
        rig.server
                .extensions()
                .add(InstalledExtension.of(plugin, plugin.getClass().getName() + "-plugin", 2)
                        .optional(reason -> {}));
    }

    private static String run(Rig rig, String request) {
        try (Worker worker = rig.server.worker(Worker.Purpose.NEW_WRITES)) {
            return worker.run(Rig.words(request)).toString().strip();
        }
    }

    /** Waits until the background sweep has left that many keys. The test's timeout ends the wait. */
    private static void awaitKeyCount(Rig rig, long wanted) throws InterruptedException {
        List<Long> counts = new ArrayList<>();
        while (!counts.contains(wanted)) {
            TimeUnit.MILLISECONDS.sleep(5);
            rig.apply(call -> counts.add(rig.server.storage().size(0)));
        }
    }

    private static Extension withSetting(String name, String alias) {
        List<Setting<?>> settings = List.of(Setting.of(name, Format.text(), "").alias(alias));
        return new SystemExtension() {
            @Override
            public List<Setting<?>> settings() {
                return settings;
            }
        };
    }

    private static <T> T broken(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> method.getName().equals("equals") ? true : fail()));
    }

    private static boolean fail() {
        throw new AssertionError("on purpose");
    }

    private final class Recorder implements CommandObserver {

        private long next;

        Recorder(long first) {
            next = first;
        }

        @Override
        public long starting(SystemCall call, boolean again) {
            return next++;
        }

        @Override
        public void finished(SystemCall call, long started, @Nullable Bytes error) {
            events.add(call.command().name() + " " + started);
        }

        @Override
        public void interrupted(Command command, @Nullable Bytes error) {}

        @Override
        public void refused(@Nullable Command command, Bytes error) {}
    }
}
