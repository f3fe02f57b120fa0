package io.mortise.cluster.topology;

/** Why something is not done to the cluster. The message is the error reply, code included. */
public final class Refusal extends RuntimeException {

    private static final long serialVersionUID = 1L;

    public Refusal(String error) {
        super(error, null, false, false);
    }

    public static Refusal unknownNode(String id) {
        return new Refusal("ERR Unknown node " + id);
    }

    public String error() {
        return String.valueOf(getMessage());
    }
}
