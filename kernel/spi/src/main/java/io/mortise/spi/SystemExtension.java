package io.mortise.spi;

import io.mortise.api.Extension;
import io.mortise.api.Server;
import io.mortise.api.host.StartupException;

/** An extension that is started with the {@link SystemServer}. Publish it as an {@link Extension} service. */
public interface SystemExtension extends Extension {

    /** See {@link Extension#start}. */
    default void start(SystemServer server) throws StartupException {}

    @Override
    default void start(Server server) throws StartupException {
        start((SystemServer) server);
    }
}
