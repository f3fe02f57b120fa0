package io.mortise.core.execution;

import io.mortise.core.bundle.Owner;
import io.mortise.core.bundle.Owners;
import io.mortise.spi.session.Worker;

/** Opens workers for the handlers of one thread. Such a worker runs within the locks of its command. */
interface WorkerFactory {

    /** Tells which bundle is asking. */
    Owners owners();

    Worker open(Worker.Purpose purpose, Owner owner);
}
