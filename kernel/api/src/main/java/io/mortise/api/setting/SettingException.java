package io.mortise.api.setting;

import static java.util.Objects.requireNonNull;

/** Refuses a setting's value. The message gives the reason, and the kernel adds the setting's name. */
public final class SettingException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /** Refuses a value, for a reason that the operator will read. */
    public SettingException(String reason) {
        super(reason);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
