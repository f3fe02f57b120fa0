package io.mortise.scripting;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Intent;
import io.mortise.scripting.lua.Interpreter;
import io.mortise.scripting.lua.LuaException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The compiled scripts, by digest. Scripts from {@code SCRIPT LOAD} stay. Scripts from {@code EVAL} are evicted in LRU
 * order.
 */
final class ScriptCache {

    private static final int MAX_EVALUATED = 500;

    /** Their sources may take this fraction of the memory limit, since code compiles to a few times its size. */
    private static final int SHARE_OF_MEMORY = 16;

    private static final String BAD_SHEBANG = "ERR Invalid script shebang";
    private static final Bytes FLAGS = Bytes.of("flags=");

    /** Without these keywords, no instruction of a script runs twice. Comments and strings may hold them needlessly. */
    private static final Pattern MAY_REPEAT = Pattern.compile("for|while|repeat|function|load|_G");

    final Interpreter interpreter;

    private final ScriptRunner runner;
    private final Map<Bytes, Cached> loaded = new HashMap<>();
    private final Map<Bytes, Cached> evaluated = new LinkedHashMap<>(16, 0.75f, true);
    private final Set<Bytes> loopFree = ConcurrentHashMap.newKeySet();
    private long evaluatedBytes;
    private long evictions;

    ScriptCache(ScriptRunner runner) {
        this.runner = runner;
        this.interpreter = runner.newInterpreter(new LibraryLoader());
    }

    /** Reads only the shebang. A malformed one promises nothing. */
    static Intent intentOf(Bytes source) {
        try {
            return ScriptFlag.intent(Shebang.begins(source) ? flags(Shebang.of(source, BAD_SHEBANG)) : null);
        } catch (CommandException malformed) {
            return Intent.UNKNOWN;
        }
    }

    /** Takes a digest in either letter case. */
    @Nullable
    CompiledScript find(Bytes digest) {
        Cached cached = lookUp(digest);
        if (cached == null && digest.length() == ScriptDigest.LENGTH) {
            cached = lookUp(Bytes.of(digest.toString().toLowerCase(Locale.ROOT)));
        }
        return cached == null ? null : cached.program;
    }

    /** Whether the digest is that of a script without loops or functions, which cannot hang. Safe on any thread. */
    boolean isLoopFree(Bytes digest) {
        return digest.length() == ScriptDigest.LENGTH && loopFree.contains(digest);
    }

    boolean contains(Bytes digest) {
        Bytes lowerCase = Bytes.of(digest.toString().toLowerCase(Locale.ROOT));
        return loaded.containsKey(lowerCase) || evaluated.containsKey(lowerCase);
    }

    /** Compiles the script unless it is known, and keeps it for as long as there is room. */
    CompiledScript evaluate(Bytes source) {
        Bytes digest = ScriptDigest.of(source);
        Cached cached = lookUp(digest);
        if (cached == null) {
            cached = compile(digest, source);
            makeRoom(cached.size);
            evaluated.put(digest, cached);
            evaluatedBytes += cached.size;
        }
        return cached.program;
    }

    /** Compiles the script unless it is known, keeps it until the next flush, and returns its digest. */
    Bytes load(Bytes source) {
        Bytes digest = ScriptDigest.of(source);
        Cached known = evaluated.remove(digest);
        evaluatedBytes -= known == null ? 0 : known.size;
        loaded.computeIfAbsent(digest, unused -> known != null ? known : compile(digest, source));
        return digest;
    }

    void flush() {
        loaded.clear();
        evaluated.clear();
        loopFree.clear();
        evaluatedBytes = 0;
        interpreter.close();
    }

    int size() {
        return loaded.size() + evaluated.size();
    }

    long evictions() {
        return evictions;
    }

    private @Nullable Cached lookUp(Bytes digest) {
        Cached cached = loaded.get(digest);
        return cached != null ? cached : evaluated.get(digest);
    }

    private void makeRoom(int size) {
        long room = runner.memoryLimit.get() / SHARE_OF_MEMORY - size;
        Iterator<Cached> oldest = evaluated.values().iterator();
        while (oldest.hasNext() && (evaluated.size() >= MAX_EVALUATED || evaluatedBytes > room)) {
            Cached evicted = oldest.next();
            oldest.remove();
            loopFree.remove(Bytes.of(evicted.program.name()));
            interpreter.release(evicted.program.reference());
            evaluatedBytes -= evicted.size;
            evictions++;
        }
    }

    private Cached compile(Bytes digest, Bytes source) {
        Shebang shebang = Shebang.begins(source) ? Shebang.of(source, BAD_SHEBANG) : null;
        Set<ScriptFlag> flags = shebang == null ? null : flags(shebang);
        try {
            int reference = interpreter.compile(shebang == null ? source : shebang.code(), "@user_script");
            if (!MAY_REPEAT.matcher(source.toString()).find()) {
                loopFree.add(digest);
            }
            return new Cached(
                    new CompiledScript(ScriptKind.SCRIPT, digest.toString(), reference, flags, null), source.length());
        } catch (LuaException e) {
            throw new CommandException("ERR Error compiling script (new function): " + e.reason());
        }
    }

    private static Set<ScriptFlag> flags(Shebang shebang) {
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

    private record Cached(CompiledScript program, int size) {}
}
