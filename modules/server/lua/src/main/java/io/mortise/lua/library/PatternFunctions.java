package io.mortise.lua.library;

import static io.mortise.lua.library.PatternMatcher.NO_MATCH;

import io.mortise.lua.runtime.Builtin;
import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.LuaFunction;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.LuaTable;
import io.mortise.lua.runtime.Values;
import java.util.Arrays;

/** The string functions that take a pattern. */
final class PatternFunctions {
    private static final String SPECIAL_CHARACTERS = "^$*+?.([%-";

    private PatternFunctions() {}

    static int find(Invocation call) {
        LuaString subject = call.string(1);
        LuaString pattern = call.string(2);
        int from = startArgument(call, subject);
        boolean isPlain = Values.isTrue(call.get(4)) || !hasSpecialCharacter(pattern);
        return isPlain ? findPlain(call, subject, pattern, from) : search(call, subject, pattern, from, true);
    }

    static int match(Invocation call) {
        LuaString subject = call.string(1);
        return search(call, subject, call.string(2), startArgument(call, subject), false);
    }

    /** {@code gmatch}, for which a {@code ^} is no anchor. */
    static int matches(Invocation call) {
        LuaString subject = call.string(1);
        LuaString pattern = call.string(2);
        int[] next = {0};
        Builtin.Body iterator = step -> {
            PatternMatcher matcher = new PatternMatcher(step, subject, pattern);
            for (int start = next[0]; start <= subject.length(); start++) {
                int end = matcher.matchAt(start, 0);
                if (end != NO_MATCH) {
                    next[0] = Math.max(end, start + 1);
                    return pushCaptures(step, matcher, Math.max(1, matcher.captureCount()), start);
                }
            }
            return 0;
        };
        call.memory().allocate(128);
        return call.result(new Builtin(iterator, subject, pattern));
    }

    /** {@code gsub} */
    static int substitute(Invocation call) {
        LuaString subject = call.string(1);
        LuaString pattern = call.string(2);
        int most = call.integer(4, subject.length() + 1);
        Object replacement = Values.isText(call.get(3)) ? call.string(3) : call.get(3);
        if (!(replacement instanceof LuaString
                || replacement instanceof LuaTable
                || replacement instanceof LuaFunction)) {
            throw call.argumentError(3, "string/function/table expected");
        }
        int firstItem = anchorLength(pattern);
        PatternMatcher matcher = new PatternMatcher(call, subject, pattern);
        LuaBuffer output = new LuaBuffer(call.interpreter());
        int copied = 0;
        int count = 0;
        for (int start = 0; count < most && start <= (firstItem == 0 ? subject.length() : 0); ) {
            int end = matcher.matchAt(start, firstItem);
            if (end != NO_MATCH) {
                count++;
                output.add(subject.bytes(), copied, start - copied);
                replace(call, new Match(matcher, subject, start, end), replacement, output);
                copied = end;
            }
            start = Math.max(end, start + 1);
        }
        output.add(subject.bytes(), copied, subject.length() - copied);
        call.push(output.toLuaString());
        call.push((double) count);
        return 2;
    }

    private static void replace(Invocation call, Match match, Object replacement, LuaBuffer output) {
        if (replacement instanceof LuaString template) {
            call.interpreter().work(template.length());
            expand(template, match, output);
            return;
        }
        Object value = replacement instanceof LuaTable
                ? call.interpreter().index(replacement, match.capture(0))
                : call.call(replacement, match.captures());
        LuaString text = Values.toText(value);
        if (text != null) {
            output.add(text.bytes());
        } else if (Values.isTrue(value)) {
            throw call.error("invalid replacement value (a " + Values.typeName(value) + ")");
        } else {
            match.copyTo(output);
        }
    }

    /** As in C Lua, a {@code %} at the end of the template gives a zero byte. */
    private static void expand(LuaString template, Match match, LuaBuffer output) {
        for (int index = 0; index < template.length(); index++) {
            if (template.at(index) != '%') {
                output.add(template.at(index));
                continue;
            }
            int escaped = ++index < template.length() ? template.at(index) : 0;
            if (escaped == '0') {
                match.copyTo(output);
            } else if (CharacterClasses.isDigit(escaped)) {
                output.add(Values.describe(match.capture(escaped - '1')).bytes());
            } else {
                output.add(escaped);
            }
        }
    }

    private static int search(Invocation call, LuaString subject, LuaString pattern, int from, boolean givesPositions) {
        int firstItem = anchorLength(pattern);
        PatternMatcher matcher = new PatternMatcher(call, subject, pattern);
        for (int start = from; start <= (firstItem == 0 ? subject.length() : from); start++) {
            int end = matcher.matchAt(start, firstItem);
            if (end != NO_MATCH) {
                return givesPositions
                        ? pushPositions(call, start, end) + pushCaptures(call, matcher, matcher.captureCount(), start)
                        : pushCaptures(call, matcher, Math.max(1, matcher.captureCount()), start);
            }
        }
        return call.result(null);
    }

    private static int findPlain(Invocation call, LuaString subject, LuaString wanted, int from) {
        byte[] text = subject.bytes();
        int length = wanted.length();
        call.interpreter().workOnBytes(length);
        for (int start = from; start <= text.length - length; start++) {
            if (length == 0 || text[start] == wanted.bytes()[0]) {
                if (Arrays.equals(text, start, start + length, wanted.bytes(), 0, length)) {
                    call.interpreter().workOnBytes(start - from);
                    return pushPositions(call, start, start + length);
                }
                call.interpreter().workOnBytes(length + 32);
            }
        }
        call.interpreter().workOnBytes(text.length);
        return call.result(null);
    }

    private static int pushPositions(Invocation call, int start, int end) {
        call.push(start + 1.0);
        call.push((double) end);
        return 2;
    }

    private static int pushCaptures(Invocation call, PatternMatcher matcher, int count, int start) {
        for (int index = 0; index < count; index++) {
            call.push(matcher.capture(index, start));
        }
        return count;
    }

    private static int startArgument(Invocation call, LuaString subject) {
        return (int) Math.max(
                0, Math.min(subject.length(), StringLibrary.fromStart(call.longInteger(3, 1), subject) - 1));
    }

    private static int anchorLength(LuaString pattern) {
        return pattern.length() > 0 && pattern.at(0) == '^' ? 1 : 0;
    }

    private static boolean hasSpecialCharacter(LuaString pattern) {
        for (int index = 0; index < pattern.length() && pattern.at(index) != 0; index++) {
            if (SPECIAL_CHARACTERS.indexOf(pattern.at(index)) >= 0) {
                return true;
            }
        }
        return false;
    }

    private record Match(PatternMatcher matcher, LuaString subject, int start, int end) {
        Object capture(int index) {
            return matcher.capture(index, start);
        }

        Object[] captures() {
            Object[] all = new Object[Math.max(1, matcher.captureCount())];
            Arrays.setAll(all, this::capture);
            return all;
        }

        void copyTo(LuaBuffer output) {
            output.add(subject.bytes(), start, end - start);
        }
    }
}
