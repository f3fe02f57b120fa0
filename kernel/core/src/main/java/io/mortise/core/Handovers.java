package io.mortise.core;

import io.mortise.api.Handover;
import io.mortise.api.host.StartupException;
import io.mortise.core.bundle.ContextLoader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Knows which version of each bundle has taken over, and passes a {@link Handover}'s state from one to the next. */
final class Handovers {

    private static final Logger LOG = LoggerFactory.getLogger(Handovers.class);

    private final Map<String, InstalledExtension> inCharge = new HashMap<>();

    /**
     * Follows a change of the extensions, in which each bundle's newest version is to be in charge. No command may be running.
     *
     * @param active the extensions, oldest first
     * @throws StartupException if a version refuses to take over. The one before it is then in charge again.
     */
    void follow(List<InstalledExtension> active) throws StartupException {
        Map<String, InstalledExtension> newest = new HashMap<>();
        for (InstalledExtension installed : active) {
            if (installed.extension() instanceof Handover) {
                newest.put(installed.bundleName(), installed);
            }
        }
        inCharge.keySet().retainAll(newest.keySet());
        for (InstalledExtension next : newest.values()) {
            InstalledExtension last = inCharge.get(next.bundleName());
            if (!next.equals(last)) {
                pass(last, next);
            }
        }
    }

    private void pass(@Nullable InstalledExtension last, InstalledExtension next) throws StartupException {
        Map<String, Object> state = last == null ? Map.of() : handOver(last);
        inCharge.remove(next.bundleName());
        try {
            takeOver(next, state);
        } catch (StartupException refusal) {
            if (last != null) {
                takeBack(last, state);
            }
            throw refusal;
        }
    }

    private static Map<String, Object> handOver(InstalledExtension installed) throws StartupException {
        try (ContextLoader unused = ContextLoader.enter(ContextLoader.of(installed.extension()))) {
            return Map.copyOf(((Handover) installed.extension()).handOver());
        } catch (Throwable e) {
            throw new StartupException(
                    "The running version of " + installed.bundleName() + " failed to hand over: " + e, e);
        }
    }

    private void takeOver(InstalledExtension installed, Map<String, Object> state) throws StartupException {
        try (ContextLoader unused = ContextLoader.enter(ContextLoader.of(installed.extension()))) {
            ((Handover) installed.extension()).takeOver(state);
        } catch (StartupException e) {
            throw e;
        } catch (Throwable e) {
            throw new StartupException("Bundle " + installed.bundleName() + " failed to take over: " + e, e);
        }
        inCharge.put(installed.bundleName(), installed);
    }

    private void takeBack(InstalledExtension last, Map<String, Object> state) {
        try {
            takeOver(last, state);
        } catch (StartupException e) {
            inCharge.put(last.bundleName(), last); // Asking it again at each later change would refuse other plug-ins.
            LOG.error("The running version of {} could not take back what it had handed over", last.bundleName(), e);
        }
    }
}
