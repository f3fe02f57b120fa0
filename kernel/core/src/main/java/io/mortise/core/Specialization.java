package io.mortise.core;

import io.mortise.api.Specialist;
import io.mortise.api.Specialist.Specialty;
import io.mortise.api.host.StartupException;
import io.mortise.core.setting.SettingRegistry;
import java.util.List;

/** Narrows a server to what a {@link Specialist} asks for. */
final class Specialization {

    private static final long HOST_BUNDLE = 0;

    private Specialization() {}

    /** The contributions that are to start: all of them, unless a specialist takes over. */
    static List<Contribution> select(List<Contribution> all, SettingRegistry settings) throws StartupException {
        for (Contribution candidate : all) {
            Specialty specialty = candidate.extension() instanceof Specialist it ? it.specialty() : null;
            if (specialty != null) {
                settings.specialize(specialty);
                return all.stream()
                        .filter(other -> other.equals(candidate)
                                || other.bundleId() == HOST_BUNDLE
                                || specialty.runs(other.bundleName()))
                        .map(other -> other.equals(candidate)
                                ? Contribution.of(specialty.extension(), other.bundleName(), other.bundleId())
                                : narrowed(other, specialty))
                        .toList();
            }
        }
        return all;
    }

    private static Contribution narrowed(Contribution whole, Specialty specialty) {
        return new Contribution(
                whole.extension(),
                whole.bundleName(),
                whole.bundleId(),
                whole.commands().stream().filter(specialty::serves).toList(),
                whole.settings(),
                whole.refused());
    }
}
