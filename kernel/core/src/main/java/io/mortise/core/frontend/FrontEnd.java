package io.mortise.core.frontend;

import io.mortise.api.Server;
import io.mortise.api.host.StartupException;
import io.mortise.api.net.Tls;
import io.mortise.api.setting.Settings;
import java.util.concurrent.ScheduledExecutorService;

/** A way for clients to connect, published as a service. The kernel opens it last and closes it first. */
public interface FrontEnd {

    /** Reads the certificates, if the settings ask for any. The kernel calls it once, before any extension starts. */
    Tls prepareTls(Settings settings) throws StartupException;

    /** Begins to listen, and returns the TCP port: the one for TLS if there is no other, else 0. */
    int open(Server server, IoThreads threads) throws StartupException;

    /** The start is over. A front end may keep clients waiting for this a little, so that a short load refuses nobody. */
    default void welcome() {}

    /** Closes every connection, and waits until its threads have ended. */
    void close();

    /** Gives each of a front end's threads its way into the kernel. */
    @FunctionalInterface
    interface IoThreads {
        /**
         * The kernel's side of the one thread behind the executor.
         *
         * @param poll handles the sockets that are ready and the tasks that are due, without waiting. The kernel runs it
         *     within one of the thread's tasks, while a busy command occupies the thread.
         */
        IoThread open(ScheduledExecutorService thread, Runnable poll);
    }
}
