package io.mortise.scripting;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Intent;
import io.mortise.lua.runtime.LuaClosure;
import io.mortise.spi.SystemServer;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The compiled scripts. Scripts from {@code SCRIPT LOAD} stay. Those from {@code EVAL} wait in a queue, from whose head
 * they are evicted; one that has been used since it joined the queue goes to the tail again.
 *
 * <p>Any thread may look a script up. Changes need the gate, so a script that was found when a request was locked is still
 * there when it runs.
 */
final class ScriptCache {
    private static final int MAX_EVALUATED = 500;

    /** Their sources may take this fraction of the memory limit, since code compiles to a few times its size. */
    private static final int SHARE_OF_MEMORY = 16;

    private static final String BAD_SHEBANG = "ERR Invalid script shebang";
    private static final Bytes FLAGS = Bytes.of("flags=");

    private final ScriptRunner runner;
    private final Map<Text, Cached> byDigest = new ConcurrentHashMap<>();

    /** The scripts that {@code EVAL} has run. Finding one here is much quicker than computing its digest. */
    private final Map<Text, Cached> bySource = new ConcurrentHashMap<>();

    private final Set<Cached> evictable = new LinkedHashSet<>();
    private long evictableSourceBytes;
    private long usedMemory;
    private long evictions;

    ScriptCache(ScriptRunner runner) {
        this.runner = runner;
    }

    /** Reads only the shebang. A malformed one promises nothing. */
    static Intent intentOf(Bytes source) {
        try {
            return ScriptFlag.intent(flagsOf(source));
        } catch (CommandException malformed) {
            return Intent.UNKNOWN;
        }
    }

    /** Reads only the shebang. A malformed one is let through, so that it gets its own error. */
    static boolean allowsStale(Bytes source) {
        try {
            Set<ScriptFlag> flags = flagsOf(source);
            return flags != null && flags.contains(ScriptFlag.ALLOW_STALE);
        } catch (CommandException malformed) {
            return true;
        }
    }

    /** Takes a digest in either letter case. */
    @Nullable
    CompiledScript find(Bytes digest) {
        return use(withDigest(digest));
    }

    /** Takes a digest in either letter case. */
    @Nullable
    Bytes sourceOf(Bytes digest) {
        Cached cached = withDigest(digest);
        return cached == null ? null : cached.source.bytes;
    }

    private @Nullable Cached withDigest(Bytes digest) {
        if (digest.length() != ScriptDigest.LENGTH) {
            return null;
        }
        Cached cached = byDigest.get(new Text(digest));
        return cached != null
                ? cached
                : byDigest.get(new Text(Bytes.of(digest.toString().toLowerCase(Locale.ROOT))));
    }

    /** Finds a script that {@code EVAL} has run. */
    @Nullable
    CompiledScript findBySource(Bytes source) {
        return use(bySource.get(new Text(source)));
    }

    /** Compiles the script unless it is known, and keeps it for as long as there is room. */
    CompiledScript evaluate(SystemServer server, Bytes source) {
        CompiledScript known = findBySource(source);
        if (known != null) {
            return known;
        }
        Text digest = new Text(ScriptDigest.of(source));
        Cached cached = byDigest.get(digest);
        if (cached == null) {
            cached = compile(server, digest, source);
            makeRoom(source.length());
            add(cached);
            evictable.add(cached);
            evictableSourceBytes += source.length();
        }

        bySource.put(cached.source, cached);
        return cached.program;
    }

    /** Compiles the script unless it is known, keeps it until the next flush, and returns its digest. */
    Bytes load(SystemServer server, Bytes source) {
        Text digest = new Text(ScriptDigest.of(source));
        Cached known = byDigest.get(digest);
        if (known == null) {
            Cached compiled = compile(server, digest, source);
            if (usedMemory + compiled.size > runner.memoryLimit.get()
                    || server.memory().isHeapExhausted()) {
                throw new CommandException("ERR the cached scripts need more memory than the script-memory-limit or"
                        + " the Java heap allows; use SCRIPT FLUSH");
            }
            add(compiled);
        } else if (evictable.remove(known)) {
            evictableSourceBytes -= source.length();
        }
        return digest.bytes;
    }

    void flush() {
        byDigest.clear();
        bySource.clear();
        evictable.clear();
        evictableSourceBytes = 0;
        usedMemory = 0;
    }

    int size() {
        return byDigest.size();
    }

    long evictions() {
        return evictions;
    }

    /** About how many bytes the compiled code and the sources take. */
    long usedMemory() {
        return usedMemory;
    }

    private static @Nullable CompiledScript use(@Nullable Cached cached) {
        if (cached != null && !cached.used) {
            cached.used = true;
        }
        return cached == null ? null : cached.program;
    }

    private void add(Cached cached) {
        byDigest.put(cached.digest, cached);
        usedMemory += cached.size;
    }

    private void makeRoom(int sourceBytes) {
        long room = runner.memoryLimit.get() / SHARE_OF_MEMORY - sourceBytes;
        int secondChances = evictable.size();
        while (!evictable.isEmpty() && (evictable.size() >= MAX_EVALUATED || evictableSourceBytes > room)) {
            Cached oldest = evictable.iterator().next();
            evictable.remove(oldest);
            if (oldest.used && secondChances-- > 0) {
                oldest.used = false;
                evictable.add(oldest);
            } else {
                Text source = oldest.source;
                byDigest.remove(oldest.digest);
                bySource.remove(source);
                evictableSourceBytes -= source.bytes.length();
                usedMemory -= oldest.size;
                evictions++;
            }
        }
    }

    private Cached compile(SystemServer server, Text digest, Bytes source) {
        Set<ScriptFlag> flags = flagsOf(source);
        Bytes code = flags == null ? source : Shebang.of(source, BAD_SHEBANG).code();
        Compilation.Result compiled = new Compilation(runner, server)
                .compile(code, "@user_script", "ERR Error compiling script (new function): ");
        CompiledScript program = new CompiledScript(
                ScriptKind.SCRIPT,
                digest.bytes.toString(),
                new LuaClosure(compiled.code()),
                flags,
                null,
                KeyAnalysis.commandUsesOf(compiled.tree()));
        return new Cached(
                program, digest, new Text(source.copy()), compiled.code().size() + source.length());
    }

    /** The flags of the source's shebang, or null if it has none. */
    private static @Nullable Set<ScriptFlag> flagsOf(Bytes source) {
        if (!Shebang.begins(source)) {
            return null;
        }
        Shebang shebang = Shebang.of(source, BAD_SHEBANG);
        if (!shebang.engine().equals(Bytes.of("lua"))) {
            throw CommandException.quoting("ERR Unexpected engine in script shebang: #!%s", shebang.engine());
        }
        Set<ScriptFlag> flags = EnumSet.noneOf(ScriptFlag.class);
        for (Bytes option : shebang.options()) {
            if (!option.startsWith(FLAGS)) {
                throw CommandException.quoting("ERR Unknown lua shebang option: %s", option);
            }
            String names = option.toString().substring(FLAGS.length());
            for (String name : names.isEmpty() ? new String[0] : names.split(",", -1)) {
                flags.add(ScriptFlag.named(Bytes.of(name))
                        .orElseThrow(() -> new CommandException("ERR Unexpected flag in script shebang: " + name)));
            }
        }
        return flags;
    }

    private static final class Cached {
        final CompiledScript program;
        final Text digest;
        final long size;

        /** For {@code SCRIPT SHOW}, and as its key among the scripts that {@code EVAL} has run. */
        final Text source;

        volatile boolean used;

        Cached(CompiledScript program, Text digest, Text source, long size) {
            this.source = source;
            this.program = program;
            this.digest = digest;
            this.size = size;
        }
    }

    /** A key with a hash that the processor computes many bytes at a time. A map sorts keys whose hashes collide. */
    private record Text(Bytes bytes) implements Comparable<Text> {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Text that && bytes.equals(that.bytes);
        }

        @Override
        public int hashCode() {
            CRC32C checksum = new CRC32C();
            checksum.update(bytes.array(), bytes.offset(), bytes.length());
            return (int) checksum.getValue();
        }

        @Override
        public int compareTo(Text other) {
            return bytes.compareTo(other.bytes);
        }
    }
}
