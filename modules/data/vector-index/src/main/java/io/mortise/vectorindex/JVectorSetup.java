package io.mortise.vectorindex;

import io.github.jbellis.jvector.vector.VectorizationProvider;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Keeps JVector from warning, on its first use, that it lacks the incubating Vector API. That API would serve only JVector's
 * own distance functions, which this package does not use.
 */
final class JVectorSetup {

    /** A logger that nobody refers to may be collected, and loses its level. */
    private static final Logger PROVIDER_LOG = Logger.getLogger(VectorizationProvider.class.getName());

    private JVectorSetup() {}

    /** Call this before a class that implements JVector's score functions is loaded. */
    static void run() {
        PROVIDER_LOG.setLevel(Level.SEVERE);
    }
}
