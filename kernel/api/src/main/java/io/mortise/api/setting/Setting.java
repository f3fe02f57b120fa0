package io.mortise.api.setting;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * One setting, with its current value. Keep it in a field, return it from {@link io.mortise.api.Extension#settings},
 * and call {@link #get} on any thread. The kernel assigns the value from the config file, the command line and
 * {@code CONFIG SET}.
 *
 * <pre>{@code
 * private final Setting<Long> maxEntries = Setting.of("hash-max-listpack-entries", Format.integer(0, Long.MAX_VALUE), "512")
 *         .summary("The most fields that a compact hash has.")
 *         .alias("hash-max-ziplist-entries");
 * }</pre>
 *
 * @param <T> the type of the value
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

    /** Creates a setting. The name is in lower case, and the default is written as in a config file. */
    public static <T> Setting<T> of(String name, Format<T> format, String defaultText) {
        return new Setting<>(name, format, defaultText);
    }

    /** Sets the one-sentence description. */
    public Setting<T> summary(String sentence) {
        summary = sentence;
        return this;
    }

    /** One sentence on what the setting does. */
    public String summary() {
        return summary;
    }

    /** Adds another name for the setting. */
    public Setting<T> alias(String otherName) {
        aliases.add(otherName);
        return this;
    }

    /** Makes the setting immutable after start-up, so {@code CONFIG SET} refuses it. */
    public Setting<T> fixed() {
        fixed = true;
        return this;
    }

    /**
     * Lets clients change the setting only if {@code enable-protected-configs} allows it. Use this for a path that is
     * written to.
     */
    public Setting<T> protect() {
        isProtected = true;
        return this;
    }

    public boolean isProtected() {
        return isProtected;
    }

    /**
     * Declares that the {@link #onChange} action cannot be undone by running it with the old value. When several
     * settings change together, this action runs last. It must not refuse the change.
     */
    public Setting<T> irreversible() {
        irreversible = true;
        return this;
    }

    public boolean isIrreversible() {
        return irreversible;
    }

    /** Keeps the value out of all logs. */
    public Setting<T> secret() {
        secret = true;
        return this;
    }

    public boolean isSecret() {
        return secret;
    }

    /** Declares that the setting is accepted but has no effect. The log says so if the setting is given. */
    public Setting<T> withoutEffect() {
        effective = false;
        return this;
    }

    public boolean hasEffect() {
        return effective;
    }

    /**
     * Sets the action to run after a change at run time. The action may throw {@link SettingException} to refuse the
     * change.
     */
    public Setting<T> onChange(Consumer<T> action) {
        onChange = action;
        return this;
    }

    /** Runs the {@link #onChange} action even if the new value equals the old one, for example to read a file again. */
    public Setting<T> reloading() {
        reloading = true;
        return this;
    }

    public boolean isReloading() {
        return reloading;
    }

    /** Makes {@code CONFIG SET} add its arguments to the current value, as another line in the config file would. */
    public Setting<T> partial() {
        partial = true;
        return this;
    }

    public boolean isPartial() {
        return partial;
    }

    /**
     * Makes {@link Settings#rewrite} write the supplier's value instead of the setting's. Use this for state that
     * commands change, such as users. The supplier must not wait.
     */
    public Setting<T> savedAs(Supplier<T> state) {
        return savedFrom(written -> state.get());
    }

    /**
     * Like {@link #savedAs}, but the function gets the value that the file has now. It can return that value if it is
     * equivalent to the current state, which keeps the operator's spelling.
     */
    public Setting<T> savedFrom(UnaryOperator<T> update) {
        saved = update;
        return this;
    }

    /** Returns the text that a rewrite stores, given the value that the config file has now. The kernel calls this. */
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

    /** Returns the default, as it is written in a config file. */
    public String defaultText() {
        return defaultText;
    }

    /** Returns whether the setting is immutable after start-up. */
    public boolean isFixed() {
        return fixed;
    }

    /** The value as {@code CONFIG GET} shows it. */
    public String text() {
        return format.print(value);
    }

    /**
     * Sets the value without running the {@link #onChange} action. Only the kernel and the setting's own bundle may
     * call this. Other bundles use {@link Settings#change}.
     */
    public void assign(String text) {
        refusingOnFailure(() -> value = printable(format, text));
    }

    /** Runs the {@link #onChange} action. Only the kernel calls this. Bundles use {@link Settings#change}. */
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
