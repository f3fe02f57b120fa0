package io.mortise.memory;

import io.mortise.api.setting.Format;
import io.mortise.api.setting.SettingException;

/** The value of {@code maxmemory-clients}: a number of bytes, or a percentage of {@code maxmemory}. */
record MaxmemoryClients(long amount, boolean percentage) {
    static final Format<MaxmemoryClients> FORMAT = Format.of(MaxmemoryClients::parse, MaxmemoryClients::text);

    /** With a lower limit, even the request that raises the limit might get its client disconnected. */
    private static final long MIN_BYTES = 128 << 10;

    /** The limit in bytes, or 0 for none. */
    long bytes(long maxMemory) {
        long bytes = percentage ? (long) (maxMemory * (amount / 100.0)) : amount;
        return bytes == 0 ? 0 : Math.max(bytes, MIN_BYTES);
    }

    private String text() {
        return amount + (percentage ? "%" : "");
    }

    private static MaxmemoryClients parse(String text) {
        if (text.matches("\\d{1,18}%")) {
            long percent = Long.parseLong(text.replace("%", ""));
            if (percent > 100) {
                throw new SettingException("percentage argument must be less or equal to 100");
            }
            return new MaxmemoryClients(percent, percent > 0);
        }
        try {
            return new MaxmemoryClients(Format.memory(0, Long.MAX_VALUE).parse(text), false);
        } catch (SettingException e) {
            throw new SettingException("argument must be a memory or percent value");
        }
    }
}
