package io.mortise.api.command;

import io.mortise.api.bytes.Bytes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A command's declaration and its handler.
 *
 * <pre>{@code
 * Family.STRING.command("GETDEL", "key")
 *         .summary("Returns a string and deletes its key.")
 *         .arity(2)
 *         .flags(WRITE, FAST)
 *         .keys(KeySpec.at(1, READ_WRITE, ACCESS, DELETE))
 *         .handler(MyCommands::getAndDelete)
 * }</pre>
 *
 * <p>Declare a subcommand with both names, as in {@code "CLIENT ID"}. Different bundles may add subcommands to the same
 * container command. The kernel creates the container, here {@code CLIENT}, unless a bundle declares it.
 */
public final class Command {
    /**
     * An {@link #event()} that raises no keyspace event. Use it for changes that clients do not see, such as filling a
     * cache.
     */
    public static final String NO_EVENT = "";

    /** Redis's ACL categories, in Redis's order. A bundle may declare others. */
    public static final List<String> STANDARD_CATEGORIES =
            List.of(("keyspace read write set sortedset list hash string bitmap hyperloglog geo stream pubsub"
                            + " admin fast slow blocking dangerous connection transaction scripting")
                    .split(" "));

    private final Family family;
    private final String name;
    private final String syntax;
    private final String summary;
    private final int arity;
    private final long flags;
    private final List<String> extraCategories;
    private final List<Tip> tips;
    private final Function<Arguments, Intent> intent;
    private final Predicate<Arguments> endsSoon;
    private final Predicate<Arguments> allowsStale;
    private final List<KeySpec> keySpecs;
    private final KeyFinder keyFinder;
    private final @Nullable Function<Arguments, List<KeyFlag>> variableFlags;
    private final Scope fixedScope;
    private final @Nullable Function<Arguments, Scope> scope;
    private final String event;
    private final Secrets secrets;
    private final int elementPosition;
    private final UnaryOperator<Bytes> toElement;
    private final Handler handler;

    private Command(Builder builder, Handler handler) {
        this.family = builder.family;
        this.name = builder.name;
        this.syntax = builder.syntax;
        this.summary = builder.summary;
        this.arity = builder.arity;
        this.flags = builder.flags;
        this.extraCategories = builder.categories;
        this.tips = builder.tips;
        this.intent = builder.intent;
        this.endsSoon = builder.endsSoon;
        this.allowsStale = builder.allowsStale;
        this.keySpecs = builder.keySpecs;
        this.keyFinder = builder.keyFinder != null ? builder.keyFinder : KeyFinder.of(keySpecs);
        this.variableFlags = builder.variableFlags;
        this.fixedScope = builder.fixedScope;
        this.scope = builder.scope;
        this.event = builder.event;
        this.secrets = builder.secrets;
        this.elementPosition = builder.elementPosition;
        this.toElement = builder.toElement;
        this.handler = handler;
    }

    /** Returns the command's group. */
    public Family family() {
        return family;
    }

    /** Returns the name in lower case. A subcommand's name has the form {@code client|id}. */
    public String name() {
        return name;
    }

    /** The arguments, in the notation of {@link Family#command}. */
    public String syntax() {
        return syntax;
    }

    /** Returns one sentence on what the command does. */
    public String summary() {
        return summary;
    }

    /** Returns the number of arguments, including the command's name. A negative arity, -n, means at least n. */
    public int arity() {
        return arity;
    }

    /** Returns whether a request with that many arguments, including the name, fits the arity. */
    public boolean accepts(int argumentCount) {
        return arity >= 0 ? argumentCount == arity : argumentCount >= -arity;
    }

    /** Returns whether the command has the flag. */
    public boolean has(Flag flag) {
        return (flags & flag.bit()) != 0;
    }

    /**
     * Returns the ACL categories, without {@code @}. They come from the family, the flags and
     * {@link Builder#categories}.
     */
    public Set<String> categories() {
        Set<String> categories = new LinkedHashSet<>(family.categories());
        for (Flag flag : Flag.values()) {
            if (has(flag)) {
                categories.addAll(flag.categories());
            }
        }
        if (!has(Flag.FAST)) {
            categories.add("slow");
        }
        if (categories.contains("scripting")) {
            categories.remove("read"); // The right to read must not include running scripts.
        }
        categories.addAll(extraCategories);
        return categories;
    }

    /** Returns the hints for cluster clients. */
    public List<Tip> tips() {
        return tips;
    }

    /** Returns whether the request must run on a background thread. See {@link Flag#LONG_RUNNING}. */
    public boolean takesLong(Arguments arguments) {
        return has(Flag.LONG_RUNNING) && !(accepts(arguments.count()) && endsSoon.test(arguments));
    }

    /**
     * Returns whether the request is a write, or may run a nested write. The request must fit the arity, and the caller
     * must hold its locks.
     */
    public boolean mayWrite(Arguments arguments) {
        return has(Flag.WRITE) || intent.apply(arguments) != Intent.READS;
    }

    /** Like {@link #mayWrite}, but returns false for {@link Intent#UNKNOWN}. */
    public boolean isWrite(Arguments arguments) {
        return has(Flag.WRITE) || intent.apply(arguments) == Intent.WRITES;
    }

    /** Returns whether a replica that refuses to serve stale data may run the request, which must fit the arity. */
    public boolean allowsStale(Arguments arguments) {
        return has(Flag.STALE) && allowsStale.test(arguments);
    }

    /** Returns the declared key specifications. */
    public List<KeySpec> keySpecs() {
        return keySpecs;
    }

    /** Returns the finder of a request's keys. The request must fit the arity. */
    public KeyFinder keyFinder() {
        return keyFinder;
    }

    /** Returns what the request does to the keys of one specification. The request must fit the arity. */
    public List<KeyFlag> keyFlags(KeySpec spec, Arguments arguments) {
        return variableFlags != null && spec.flags().contains(KeyFlag.VARIABLE_FLAGS)
                ? variableFlags.apply(arguments)
                : spec.flags();
    }

    /** Returns what the kernel must lock to run the request. */
    public Scope scope(Arguments arguments) {
        return scope == null ? fixedScope : scope.apply(arguments);
    }

    /** Returns whether every request has that scope, whatever its arguments. */
    public boolean hasFixedScope(Scope wanted) {
        return scope == null && fixedScope == wanted;
    }

    /** Returns the keyspace event that a changed value raises, unless the handler announces another event. */
    public String event() {
        return event;
    }

    /** Returns the position that was given to {@link Builder#element}, or 0. */
    public int elementPosition() {
        return elementPosition;
    }

    /** Returns the field or member that the command looks up, given the argument at {@link #elementPosition}. */
    public Bytes elementFor(Bytes argument) {
        return toElement.apply(argument);
    }

    /** Returns the arguments that logs and {@code MONITOR} must not show. */
    public Secrets secrets() {
        return secrets;
    }

    /** Returns the handler. */
    public Handler handler() {
        return handler;
    }

    /** Builds a declaration. Start with {@link Family#command}, and finish with {@link #handler}. */
    public static final class Builder {

        private final Family family;
        private final String name;
        private final String syntax;
        private String summary = "";
        private int arity;
        private long flags;
        private List<String> categories = List.of();
        private List<Tip> tips = List.of();
        private Function<Arguments, Intent> intent = arguments -> Intent.READS;
        private Predicate<Arguments> endsSoon = arguments -> false;
        private Predicate<Arguments> allowsStale = arguments -> true;
        private List<KeySpec> keySpecs = List.of();
        private @Nullable KeyFinder keyFinder;
        private @Nullable Function<Arguments, List<KeyFlag>> variableFlags;
        private Scope fixedScope = Scope.KEYS;
        private @Nullable Function<Arguments, Scope> scope;
        private String event;
        private Secrets secrets = Secrets.NONE;
        private int elementPosition;
        private UnaryOperator<Bytes> toElement = UnaryOperator.identity();

        Builder(Family family, String name, String syntax) {
            this.family = family;
            this.name = name.toLowerCase(Locale.ROOT).replace(' ', '|');
            this.syntax = syntax;
            this.event = this.name.replace('|', '-');
        }

        /** One sentence on what the command does. Required. */
        public Builder summary(String sentence) {
            summary = sentence;
            return this;
        }

        /** See {@link Command#arity()}. Required. */
        public Builder arity(int argumentCount) {
            arity = argumentCount;
            return this;
        }

        /** Adds flags. */
        public Builder flags(Flag... added) {
            for (Flag flag : added) {
                flags |= flag.bit();
            }
            return this;
        }

        /** Sets ACL categories, in addition to those that follow from the family and the flags. */
        public Builder categories(String... names) {
            categories = List.of(names);
            return this;
        }

        /** Sets hints for cluster clients. A command needs them if it has no keys, or has keys in several slots. */
        public Builder tips(Tip... hints) {
            tips = List.of(hints);
            return this;
        }

        /**
         * Sets a function that predicts whether a request will {@link Call#run} a write. The function must be
         * thread-safe, and must not throw for a malformed request. It is also called when a request is queued in a
         * transaction.
         */
        public Builder intent(Function<Arguments, Intent> chooser) {
            intent = chooser;
            return this;
        }

        /**
         * Sets a test for the quick requests of a {@link Flag#LONG_RUNNING} command. Those stay on the I/O thread. The
         * test is called on any thread with no locks held, and must not throw.
         */
        public Builder endsSoon(Predicate<Arguments> test) {
            endsSoon = test;
            return this;
        }

        /** Limits {@link Flag#STALE} to the requests that pass the test. The test must be thread-safe, and must not throw. */
        public Builder allowsStale(Predicate<Arguments> test) {
            allowsStale = test;
            return this;
        }

        /**
         * Declares where the keys are. The kernel locks them. The handler may use no other key, except with
         * {@link Scope#SERVER}.
         */
        public Builder keys(KeySpec... specs) {
            keySpecs = List.of(specs);
            return this;
        }

        /** Sets the code that finds the keys, for a syntax that key specifications cannot describe exactly. */
        public Builder findKeys(KeyFinder finder) {
            keyFinder = finder;
            return this;
        }

        /**
         * Sets a function that returns a request's flags for the specification with {@link KeyFlag#VARIABLE_FLAGS}. The
         * function must not throw for a malformed request.
         */
        public Builder variableFlags(Function<Arguments, List<KeyFlag>> chooser) {
            variableFlags = chooser;
            return this;
        }

        /** Sets what the kernel locks. The default is {@link Scope#KEYS}. */
        public Builder scope(Scope fixed) {
            fixedScope = fixed;
            scope = null;
            return this;
        }

        /**
         * Sets a function that chooses the scope for each request. The function must not throw for a malformed request.
         */
        public Builder scope(Function<Arguments, Scope> chooser) {
            scope = chooser;
            return this;
        }

        /** See {@link Command#event()}; the default is the command's name. */
        public Builder event(String eventName) {
            event = eventName;
            return this;
        }

        /**
         * A performance hint for a command with one key: the position of the field or member that it looks up. The
         * engine can then prefetch that element. A position of -1 means the last argument.
         */
        public Builder element(int position) {
            elementPosition = position;
            return this;
        }

        /**
         * Like {@link #element(int)}, for a command that computes the field from its argument. The function gets the argument
         * before the handler has checked it, and may return any field for an invalid one.
         */
        public Builder element(int position, UnaryOperator<Bytes> toField) {
            toElement = toField;
            return element(position);
        }

        /** Declares the arguments that hold passwords or other secrets. */
        public Builder secrets(Secrets hidden) {
            secrets = hidden;
            return this;
        }

        /** Sets the handler, and returns the finished declaration. */
        public Command handler(Handler handler) {
            if (arity == 0 || summary.isEmpty()) {
                throw new IllegalStateException("Command '" + name + "' needs an arity and a summary");
            }
            return new Command(this, handler);
        }
    }
}
