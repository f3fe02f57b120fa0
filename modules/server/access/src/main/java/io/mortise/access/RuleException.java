package io.mortise.access;

/** A rule that cannot be applied. Its message never repeats the rule, which may be a password. */
final class RuleException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final Fault fault;
    private final String rule;
    private final int number;

    RuleException(Fault fault) {
        this(fault, "", 0);
    }

    private RuleException(Fault fault, String rule, int number) {
        super(fault.text, null, false, false);
        this.fault = fault;
        this.rule = rule;
        this.number = number;
    }

    /** The same error, attributed to the rule with this number, counted from 1. */
    RuleException in(String faultyRule, int ruleNumber) {
        return new RuleException(fault, faultyRule, ruleNumber);
    }

    /** The message for the client that sent the rule. */
    String clientMessage() {
        return fault == Fault.OPEN_SELECTOR
                ? "Unmatched parenthesis in acl selector starting at '" + rule + "'."
                : "Error in ACL SETUSER modifier '" + rule + "': " + fault.text;
    }

    /**
     * The message for logs. It quotes nothing, because any rule could be the second half of a password with a space.
     */
    String logMessage() {
        return "Error in rule " + number + ": " + fault.text;
    }

    /** What can be wrong with a rule, with Redis's error texts. */
    enum Fault {
        SYNTAX("Syntax error"),
        OPEN_SELECTOR("Unmatched parenthesis in selector definition"),
        UNKNOWN_COMMAND("Unknown command or category name in ACL"),
        ARGUMENT_OF_SUBCOMMAND("Allowing first-arg of a subcommand is not supported"),
        AFTER_ALL_KEYS("Adding a pattern after the * pattern (or the 'allkeys' flag) is not valid and does not have"
                + " any effect. Try 'resetkeys' to start with an empty list of patterns"),
        AFTER_ALL_CHANNELS("Adding a pattern after the * pattern (or the 'allchannels' flag) is not valid and does"
                + " not have any effect. Try 'resetchannels' to start with an empty list of channels"),
        NO_SUCH_PASSWORD("The password you are trying to remove from the user does not exist"),
        BAD_HASH("The password hash must be exactly 64 characters and contain only lowercase hexadecimal characters");

        private final String text;

        Fault(String text) {
            this.text = text;
        }
    }
}
