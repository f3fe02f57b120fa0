package io.mortise.api.setting;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * One setting, which holds its own value. An extension keeps it in a field and reads it on any thread.
 *
 * <pre>{@code
 * private final Setting<Long> maxEntries = Setting.of("hash-max-listpack-entries", Format.integer(0, Long.MAX_VALUE), "512")
 *         .summary("The most fields that a compact hash has.")
 *         .alias("hash-max-ziplist-entries");
 * }</pre>
 *
 * @param <T> the type of its value
 */
public final class Setting<T> {

    private final String name;
    private final Format<T> format;
    private final String defaultText;
    private final List<String> aliases = new ArrayList<>();
    private String summary = "";
    private boolean fixed;
    private boolean secret;
    private boolean irreversible;
    private boolean isProtected;
    private boolean effective = true;
    private boolean reloading;
    private boolean partial;
    private UnaryOperator<T> saved = written -> get();
    private Consumer<T> onChange = changed -> {};
    private volatile T value;

    private Setting(String name, Format<T> format, String defaultText) {
        this.name = name;
        this.format = format;
        this.defaultText = defaultText;
        this.value = printable(format, defaultText);
    }

    /** A setting with its lower-case name, and its default as it would be typed. */
    public static <T> Setting<T> of(String name, Format<T> format, String defaultText) {
        return new Setting<>(name, format, defaultText);
    }

    /** Declares one sentence on what it does. */
    public Setting<T> summary(String sentence) {
        summary = sentence;
        return this;
    }

    /** One sentence on what the setting does. */
    public String summary() {
        return summary;
    }

    /** Declares another name for it. */
    public Setting<T> alias(String otherName) {
        aliases.add(otherName);
        return this;
    }

    /** Declares that it can be given only at start-up. */
    public Setting<T> fixed() {
        fixed = true;
        return this;
    }

    /** Declares that a client may change it only under {@code enable-protected-configs}, as for a path to write to. */
    public Setting<T> protect() {
        isProtected = true;
        return this;
    }

    public boolean isProtected() {
        return isProtected;
    }

    /** Declares that acting on the old value would not undo a change. It comes last of several, and must not refuse. */
    public Setting<T> irreversible() {
        irreversible = true;
        return this;
    }

    public boolean isIrreversible() {
        return irreversible;
    }

    /** Declares that its value must never reach a log. */
    public Setting<T> secret() {
        secret = true;
        return this;
    }

    public boolean isSecret() {
        return secret;
    }

    /** Declares that it is only accepted. The log names those of them that are given. */
    public Setting<T> withoutEffect() {
        effective = false;
        return this;
    }

    public boolean hasEffect() {
        return effective;
    }

    /** Declares what to do after a change at run time. The action may throw {@link SettingException} to refuse it. */
    public Setting<T> onChange(Consumer<T> action) {
        onChange = action;
        return this;
    }

    /** Declares that it is acted on even when it is set to the value that it has, as to read a file again. */
    public Setting<T> reloading() {
        reloading = true;
        return this;
    }

    public boolean isReloading() {
        return reloading;
    }

    /** Declares that words given at run time are added to those that it has, as a further line of the file would be. */
    public Setting<T> partial() {
        partial = true;
        return this;
    }

    public boolean isPartial() {
        return partial;
    }

    /** Declares what a {@linkplain Settings#rewrite rewrite} stores, for state that commands change. It must not wait. */
    public Setting<T> savedAs(Supplier<T> state) {
        return savedFrom(written -> state.get());
    }

    /** Like {@link #savedAs}, for state with many spellings: it is given what the file says, and may keep that. */
    public Setting<T> savedFrom(UnaryOperator<T> update) {
        saved = update;
        return this;
    }

    /** The value for a rewritten config file, which now has that one. */
    public String savedText(T written) {
        return format.print(saved.apply(written));
    }

    /** The current value. */
    public T get() {
        return value;
    }

    /** The name in the config file and in {@code CONFIG}. */
    public String name() {
        return name;
    }

    /** The other names that are accepted. */
    public List<String> aliases() {
        return List.copyOf(aliases);
    }

    /** How the value is read and written. */
    public Format<T> format() {
        return format;
    }

    /** The default, as it would be typed. */
    public String defaultText() {
        return defaultText;
    }

    /** Whether it can be set only at the start. */
    public boolean isFixed() {
        return fixed;
    }

    /** The value as {@code CONFIG GET} shows it. */
    public String text() {
        return format.print(value);
    }

    /** Sets the value without acting on it. Its own bundle may; others use {@link Settings#change}. */
    public void assign(String text) {
        refusingOnFailure(() -> value = printable(format, text));
    }

    /** Acts on the value. This is for the kernel; see {@link Settings#change}. */
    public void apply() {
        refusingOnFailure(() -> onChange.accept(value));
    }

    /** A value that cannot be printed would make {@code CONFIG GET *} fail for everybody. */
    private static <T> T printable(Format<T> format, String text) {
        T parsed = format.parse(text);
        String unused = format.print(parsed);
        return parsed;
    }

    /** Turns a bug in a bundle's code into a refusal, so that the other settings of the same change are restored. */
    private static void refusingOnFailure(Runnable bundleCode) {
        try {
            bundleCode.run();
        } catch (SettingException e) {
            throw e;
        } catch (Throwable e) {
            // The message may quote the value, which may be a password.
            SettingException refusal = new SettingException(
                    "its bundle failed with " + e.getClass().getName());
            refusal.initCause(e);
            throw refusal;
        }
    }
}
