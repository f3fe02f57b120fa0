package io.mortise.api.command;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A command's declaration, with its handler.
 *
 * <pre>{@code
 * Family.STRING.command("GETDEL", "key")
 *         .summary("Returns a string and deletes its key.")
 *         .arity(2)
 *         .flags(WRITE, FAST)
 *         .keys(KeySpec.at(1, READ_WRITE, ACCESS, DELETE))
 *         .handler(Reading::getDel)
 * }</pre>
 *
 * <p>A subcommand is declared with both words, as in {@code "CLIENT ID"}, and may come from another bundle than its
 * siblings. The kernel derives their container, unless a command of that one word is declared too.
 */
public final class Command {
    /** The {@link #event()} of a command whose changes mean nothing to clients, such as filling a cache. */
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
    private final List<KeySpec> keySpecs;
    private final KeyFinder keyFinder;
    private final @Nullable Function<Arguments, List<KeyFlag>> variableFlags;
    private final Scope fixedScope;
    private final @Nullable Function<Arguments, Scope> scope;
    private final String event;
    private final Secrets secrets;
    private final int elementPosition;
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
        this.keySpecs = builder.keySpecs;
        this.keyFinder = builder.keyFinder != null ? builder.keyFinder : KeyFinder.of(keySpecs);
        this.variableFlags = builder.variableFlags;
        this.fixedScope = builder.fixedScope;
        this.scope = builder.scope;
        this.event = builder.event;
        this.secrets = builder.secrets;
        this.elementPosition = builder.elementPosition;
        this.handler = handler;
    }

    /** The group that it belongs to. */
    public Family family() {
        return family;
    }

    /** The name in lower case; a subcommand's is {@code container|subcommand}. */
    public String name() {
        return name;
    }

    /** The arguments, in the notation of {@link Family#command}. */
    public String syntax() {
        return syntax;
    }

    /** One sentence on what it does. */
    public String summary() {
        return summary;
    }

    /** The number of words in a request, the name included; if negative, at least that many. */
    public int arity() {
        return arity;
    }

    /** Whether a request of that many words fits the arity. */
    public boolean accepts(int words) {
        return arity >= 0 ? words == arity : words >= -arity;
    }

    /** Whether it was declared with the flag. */
    public boolean has(Flag flag) {
        return (flags & flag.bit()) != 0;
    }

    /** The ACL categories, without their {@code @}: the family's, those that follow from flags, and those declared. */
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
            categories.remove("read"); // A right to read is no right to run code.
        }
        categories.addAll(extraCategories);
        return categories;
    }

    /** Its hints for cluster clients. */
    public List<Tip> tips() {
        return tips;
    }

    /** Whether a request has to run beside the I/O threads. */
    public boolean takesLong(Arguments arguments) {
        return has(Flag.LONG_RUNNING) && !(accepts(arguments.count()) && endsSoon.test(arguments));
    }

    /** Whether a request that fits the arity is a write, or may run one. The caller holds the request's locks. */
    public boolean mayWrite(Arguments arguments) {
        return has(Flag.WRITE) || intent.apply(arguments) != Intent.READS;
    }

    /** Like {@link #mayWrite}, but only if that is certain or declared. */
    public boolean isWrite(Arguments arguments) {
        return has(Flag.WRITE) || intent.apply(arguments) == Intent.WRITES;
    }

    /** Where its keys are, as declared. */
    public List<KeySpec> keySpecs() {
        return keySpecs;
    }

    /** Finds the keys of a request that fits the arity. */
    public KeyFinder keyFinder() {
        return keyFinder;
    }

    /** What a request that fits the arity does to the keys of one of the specs. */
    public List<KeyFlag> keyFlags(KeySpec spec, Arguments arguments) {
        return variableFlags != null && spec.flags().contains(KeyFlag.VARIABLE_FLAGS)
                ? variableFlags.apply(arguments)
                : spec.flags();
    }

    /** What must be locked to run the request. */
    public Scope scope(Arguments arguments) {
        return scope == null ? fixedScope : scope.apply(arguments);
    }

    /** The keyspace event for a value that the handler changes without announcing anything itself. */
    public String event() {
        return event;
    }

    /** See {@link Builder#element}; 0 if there is none. */
    public int elementPosition() {
        return elementPosition;
    }

    /** The words that logs and monitors must not show. */
    public Secrets secrets() {
        return secrets;
    }

    /** The code that runs it. */
    public Handler handler() {
        return handler;
    }

    /** Collects a declaration; {@link #handler} ends it. */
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
        private List<KeySpec> keySpecs = List.of();
        private @Nullable KeyFinder keyFinder;
        private @Nullable Function<Arguments, List<KeyFlag>> variableFlags;
        private Scope fixedScope = Scope.KEYS;
        private @Nullable Function<Arguments, Scope> scope;
        private String event;
        private Secrets secrets = Secrets.NONE;
        private int elementPosition;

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
        public Builder arity(int words) {
            arity = words;
            return this;
        }

        /** Adds flags. */
        public Builder flags(Flag... added) {
            for (Flag flag : added) {
                flags |= flag.bit();
            }
            return this;
        }

        /** ACL categories beyond those of the family and the flags. */
        public Builder categories(String... names) {
            categories = List.of(names);
            return this;
        }

        /** Hints for cluster clients, which a command needs unless its keys say where it goes. */
        public Builder tips(Tip... hints) {
            tips = List.of(hints);
            return this;
        }

        /**
         * Tells whether a request will {@linkplain Call#run run} a write. The function must not throw for a bad one,
         * and is also asked, on several threads at once, as requests are queued in transactions.
         */
        public Builder intent(Function<Arguments, Intent> chooser) {
            intent = chooser;
            return this;
        }

        /**
         * Tells the requests of a {@link Flag#LONG_RUNNING} command that end soon all the same, and so are spared the
         * change of threads. The test is asked with no locks, on any thread, and must not throw.
         */
        public Builder endsSoon(Predicate<Arguments> test) {
            endsSoon = test;
            return this;
        }

        /** Where the keys are. The handler may touch no others, unless its scope is {@link Scope#SERVER}. */
        public Builder keys(KeySpec... specs) {
            keySpecs = List.of(specs);
            return this;
        }

        /** Finds the keys exactly, for a syntax that the key specs can only approximate. */
        public Builder findKeys(KeyFinder finder) {
            keyFinder = finder;
            return this;
        }

        /** Gives one request's flags for a {@link KeyFlag#VARIABLE_FLAGS} spec. It must not throw for a bad one. */
        public Builder variableFlags(Function<Arguments, List<KeyFlag>> chooser) {
            variableFlags = chooser;
            return this;
        }

        /** What to lock, if not the declared keys. */
        public Builder scope(Scope fixed) {
            fixedScope = fixed;
            scope = null;
            return this;
        }

        /** What to lock, where that depends on the request. The function must not throw for a bad one. */
        public Builder scope(Function<Arguments, Scope> chooser) {
            scope = chooser;
            return this;
        }

        /** See {@link Command#event()}; the default is the command's name. */
        public Builder event(String eventName) {
            event = eventName;
            return this;
        }

        /** A hint for speed: where the field or member that the command looks up in its one key stands; -1 is the last word. */
        public Builder element(int position) {
            elementPosition = position;
            return this;
        }

        /** The words that hold passwords or the like. */
        public Builder secrets(Secrets words) {
            secrets = words;
            return this;
        }

        /** Ends the declaration. */
        public Command handler(Handler handler) {
            if (arity == 0 || summary.isEmpty()) {
                throw new IllegalStateException("Command '" + name + "' needs an arity and a summary");
            }
            return new Command(this, handler);
        }
    }
}
