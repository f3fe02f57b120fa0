package io.mortise.spi;

import io.mortise.api.Extension;
import io.mortise.api.Server;
import io.mortise.api.host.StartupException;

/** An extension that is started with the {@link SystemServer}. */
public interface SystemExtension extends Extension {

    /** See {@link Extension#start}. */
    default void start(SystemServer server) throws StartupException {}

    @Override
    default void start(Server server) throws StartupException {
        start((SystemServer) server);
    }

    /**
     * Whether a failure of this extension fails the server's start or shutdown, even if its jar is installed as a
     * plug-in. Persistence is an example: a server that started without it would serve an empty data set.
     */
    default boolean isEssential() {
        return false;
    }
}
