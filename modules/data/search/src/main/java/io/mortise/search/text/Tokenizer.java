package io.mortise.search.text;

/** Steps through the words of a text. Words end at white space and ASCII punctuation, unless a backslash precedes it. */
public final class Tokenizer {

    private static final String SEPARATORS = " \t\r\n,./(){}[]:;~!@#$%^&*-=+|'`\"<>?";

    private final String text;
    private int start;
    private int end;
    private String word = "";

    public Tokenizer(String text) {
        this.text = text;
    }

    public static boolean isSeparator(char character) {
        return !Character.isLetterOrDigit(character) && SEPARATORS.indexOf(character) >= 0;
    }

    /** Whether a backslash before the character makes it a part of the word. */
    public static boolean isEscapable(char character) {
        return isSeparator(character) || character == '\\' || character == '_';
    }

    /** Moves to the next word, and returns whether there is one. */
    public boolean next() {
        for (start = end; start < text.length(); start = end) {
            StringBuilder letters = new StringBuilder();
            for (; end < text.length() && !isSeparator(text.charAt(end)); end++) {
                char character = text.charAt(end);
                if (character == '\\' && end + 1 < text.length()) {
                    letters.append(text.charAt(++end));
                } else if (character >= ' ' && character != '\\') {
                    letters.append(character);
                }
            }
            if (!letters.isEmpty()) {
                word = Text.lower(letters.toString());
                return true;
            }
            end = Math.max(end, start + 1);
        }
        return false;
    }

    /** The word in lower case, without its backslashes. */
    public String word() {
        return word;
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }
}
