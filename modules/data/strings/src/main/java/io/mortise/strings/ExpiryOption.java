package io.mortise.strings;

import io.mortise.api.command.Call;
import io.mortise.api.command.Options;
import io.mortise.api.value.Expiry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request's expiry option: either a {@link ExpiryFormat}, or a token without a value, such as {@code KEEPTTL}. If the
 * same option is repeated, the last one wins. The number is parsed late, so that a request with two errors gets the
 * same one as in Redis.
 */
final class ExpiryOption {

    private static final List<ExpiryFormat> FORMATS = List.of(ExpiryFormat.values());

    private final String token;
    private final long tokenValue;
    private boolean hasToken;
    private @Nullable ExpiryFormat format;
    private int position;

    private ExpiryOption(String token, long tokenValue) {
        this.token = token;
        this.tokenValue = tokenValue;
    }

    /** A lifetime or {@code KEEPTTL}. */
    static ExpiryOption orKeep() {
        return new ExpiryOption("KEEPTTL", Expiry.KEEP);
    }

    /** A lifetime or {@code PERSIST}. */
    static ExpiryOption orPersist() {
        return new ExpiryOption("PERSIST", Expiry.NEVER);
    }

    /** Consumes the next option if it is an expiry option, and does not conflict with an earlier one. */
    boolean accept(Options options) {
        for (ExpiryFormat candidate : FORMATS) {
            if (!hasToken && (format == null || format == candidate) && options.accept(candidate.name(), 1)) {
                format = candidate;
                position = options.next();
                return true;
            }
        }
        boolean accepted = format == null && options.accept(token);
        hasToken |= accepted;
        return accepted;
    }

    /** Whether the request has an expiry option so far. */
    boolean isGiven() {
        return hasToken || format != null;
    }

    /** Whether that option is the token. */
    boolean isToken() {
        return hasToken;
    }

    /**
     * Returns the expiry time or a special {@link Expiry} value. Returns {@code otherwise} if the request has no expiry
     * option.
     */
    long resolve(Call call, long otherwise) {
        if (format != null) {
            return format.expiresAt(call, position);
        }
        return hasToken ? tokenValue : otherwise;
    }
}
