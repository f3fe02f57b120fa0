package io.mortise.hashes;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import java.util.ArrayList;
import java.util.List;

/** The arguments of {@code HGETEX} and {@code HSETEX} after the key. The options may come in any order. */
final class FieldOptions {
    private final Call call;
    private final boolean setting;
    private final List<Bytes> fields = new ArrayList<>();
    private int firstField;
    private long time;
    private boolean timeGiven;
    private boolean onlyIfAbsent;
    private boolean onlyIfPresent;
    private boolean onlyIfKeyAbsent;
    private boolean onlyIfKeyPresent;

    private FieldOptions(Call call, boolean setting) {
        this.call = call;
        this.setting = setting;
        this.time = setting ? Expiry.NEVER : Expiry.KEEP;
        for (Options options = call.options(2); options.hasNext(); ) {
            if (options.accept("FIELDS")) {
                readFields(options);
            } else if (!acceptTime(options) && !acceptCondition(options) && !acceptKeyCondition(options)) {
                throw CommandException.quoting("ERR unknown argument: %s", call.bytes(options.next()));
            }
        }
        if (fields.isEmpty()) {
            throw new CommandException("ERR missing FIELDS argument");
        }
    }

    static FieldOptions ofGet(Call call) {
        return new FieldOptions(call, false);
    }

    static FieldOptions ofSet(Call call) {
        return new FieldOptions(call, true);
    }

    List<Bytes> fields() {
        return fields;
    }

    /** The value given for the field at that index. */
    Bytes value(int index) {
        return call.bytes(firstField + 2 * index + 1);
    }

    /** A time, {@link Expiry#NEVER} or {@link Expiry#KEEP}. */
    long time() {
        return time;
    }

    /** Whether {@code NX} or {@code XX}, if given, holds for the key, and {@code FNX} or {@code FXX} for every field. */
    boolean conditionHolds(HashValue hash) {
        if (hash.isEmpty() ? onlyIfKeyPresent : onlyIfKeyAbsent) {
            return false;
        }
        return !(onlyIfAbsent || onlyIfPresent)
                || fields.stream().allMatch(field -> (hash.get(field) != null) == onlyIfPresent);
    }

    private void readFields(Options options) {
        if (!fields.isEmpty()) {
            throw new CommandException("ERR FIELDS keyword specified multiple times");
        }
        if (!options.hasNext()) {
            throw CommandException.wrongArity(call.command());
        }
        long count = call.integerIn(options.next(), 1, Integer.MAX_VALUE, "ERR invalid number of fields");
        if (count * (setting ? 2 : 1) > options.remaining()) {
            throw new CommandException("ERR wrong number of arguments");
        }
        firstField = options.position();
        while (fields.size() < count) {
            fields.add(call.bytes(options.next()));
            if (setting) {
                options.next();
            }
        }
    }

    private boolean acceptTime(Options options) {
        if (options.accept(keepOrPersistToken())) {
            markTimeGiven();
            time = setting ? Expiry.KEEP : Expiry.NEVER;
            return true;
        }
        for (FieldExpiryFormat form : FieldExpiryFormat.values()) {
            if (options.accept(form.name())) {
                markTimeGiven();
                if (!options.hasNext()) {
                    throw new CommandException("ERR missing expire time");
                }
                time = form.parse(call, options.next());
                return true;
            }
        }
        return false;
    }

    private void markTimeGiven() {
        if (timeGiven) {
            throw new CommandException(
                    "ERR Only one of EX, PX, EXAT, PXAT or " + keepOrPersistToken() + " arguments can be specified");
        }
        timeGiven = true;
    }

    private String keepOrPersistToken() {
        return setting ? "KEEPTTL" : "PERSIST";
    }

    private boolean acceptCondition(Options options) {
        boolean absent = setting && options.accept("FNX");
        boolean present = setting && !absent && options.accept("FXX");
        if (!absent && !present) {
            return false;
        }
        if (onlyIfAbsent || onlyIfPresent) {
            throw new CommandException("ERR Only one of FXX or FNX arguments can be specified");
        }
        onlyIfAbsent = absent;
        onlyIfPresent = present;
        return true;
    }

    private boolean acceptKeyCondition(Options options) {
        boolean absent = setting && options.accept("NX");
        boolean present = setting && !absent && options.accept("XX");
        onlyIfKeyAbsent |= absent;
        onlyIfKeyPresent |= present;
        if (onlyIfKeyAbsent && onlyIfKeyPresent) {
            throw CommandException.syntax();
        }
        return absent || present;
    }
}
