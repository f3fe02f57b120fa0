package io.mortise.lua.library;

import io.mortise.lua.number.NumberParser;
import io.mortise.lua.runtime.LuaString;
import java.util.HexFormat;

/** The classes of a pattern, such as {@code %d} and {@code [^a-f]}, in the C locale. */
final class CharacterClasses {
    private CharacterClasses() {}

    /** Whether the character matches the one-character item that starts at {@code item} and ends before {@code end}. */
    static boolean matches(int character, LuaString pattern, int item, int end) {
        return switch (pattern.at(item)) {
            case '.' -> true;
            case '%' -> matchesEscape(character, pattern.at(item + 1));
            case '[' -> matchesSet(character, pattern, item + 1, end - 1);
            default -> pattern.at(item) == character;
        };
    }

    private static boolean matchesSet(int character, LuaString pattern, int start, int end) {
        boolean isComplement = pattern.at(start) == '^';
        boolean found = false;
        for (int index = isComplement ? start + 1 : start; index < end && !found; index++) {
            if (pattern.at(index) == '%') {
                found = matchesEscape(character, pattern.at(++index));
            } else if (index + 2 < end && pattern.at(index + 1) == '-') {
                found = character >= pattern.at(index) && character <= pattern.at(index + 2);
                index += 2;
            } else {
                found = character == pattern.at(index);
            }
        }
        return found != isComplement;
    }

    /** An upper-case letter names the complement of its class. Any other character stands for itself. */
    private static boolean matchesEscape(int character, int name) {
        boolean isComplement = isBetween(name, 'A', 'Z');
        return switch (isComplement ? name + ('a' - 'A') : name) {
            case 'a' -> isLetter(character) != isComplement;
            case 'c' -> (character < ' ' || character == 127) != isComplement;
            case 'd' -> isDigit(character) != isComplement;
            case 'l' -> isBetween(character, 'a', 'z') != isComplement;
            case 'p' -> (isBetween(character, '!', '~') && !isLetter(character) && !isDigit(character)) != isComplement;
            case 's' -> NumberParser.isSpace(character) != isComplement;
            case 'u' -> isBetween(character, 'A', 'Z') != isComplement;
            case 'w' -> (isLetter(character) || isDigit(character)) != isComplement;
            case 'x' -> HexFormat.isHexDigit(character) != isComplement;
            case 'z' -> (character == 0) != isComplement;
            default -> character == name;
        };
    }

    static boolean isDigit(int character) {
        return isBetween(character, '0', '9');
    }

    private static boolean isLetter(int character) {
        return isBetween(character, 'a', 'z') || isBetween(character, 'A', 'Z');
    }

    private static boolean isBetween(int character, char first, char last) {
        return character >= first && character <= last;
    }
}
