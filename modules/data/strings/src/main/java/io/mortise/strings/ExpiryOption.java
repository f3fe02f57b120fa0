package io.mortise.strings;

import io.mortise.api.command.Call;
import io.mortise.api.command.Options;
import io.mortise.api.value.Expiry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request's choice of expiry: one {@link Lifetime}, or a word without a value, such as {@code KEEPTTL}. The same
 * option may be repeated, and the last one counts. Its number is read only when it is needed, which decides the error
 * that a request with two faults gets.
 */
final class ExpiryOption {

    private static final List<Lifetime> LIFETIMES = List.of(Lifetime.values());

    private final String word;
    private final long meaning;
    private boolean hasWord;
    private @Nullable Lifetime lifetime;
    private int position;

    private ExpiryOption(String word, long meaning) {
        this.word = word;
        this.meaning = meaning;
    }

    /** A lifetime or {@code KEEPTTL}. */
    static ExpiryOption orKeep() {
        return new ExpiryOption("KEEPTTL", Expiry.KEEP);
    }

    /** A lifetime or {@code PERSIST}. */
    static ExpiryOption orPersist() {
        return new ExpiryOption("PERSIST", Expiry.NEVER);
    }

    /** Reads the next option, if it is one of these and agrees with those before it. */
    boolean accept(Options options) {
        for (Lifetime candidate : LIFETIMES) {
            if (!hasWord && (lifetime == null || lifetime == candidate) && options.accept(candidate.name(), 1)) {
                lifetime = candidate;
                position = options.next();
                return true;
            }
        }
        boolean accepted = lifetime == null && options.accept(word);
        hasWord |= accepted;
        return accepted;
    }

    /** The chosen time or special {@link Expiry} value; {@code otherwise} if the request makes no choice. */
    long resolve(Call call, long otherwise) {
        if (lifetime != null) {
            return lifetime.expiresAt(call, position);
        }
        return hasWord ? meaning : otherwise;
    }
}
