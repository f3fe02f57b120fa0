package io.mortise.cluster.topology;

/** A cluster operation was refused or has failed. The message is the error reply, including its code. */
public final class ClusterException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    public ClusterException(String error) {
        super(error, null, false, false);
    }

    public static ClusterException unknownNode(String id) {
        return new ClusterException("ERR Unknown node " + id);
    }

    public String error() {
        return String.valueOf(getMessage());
    }
}
