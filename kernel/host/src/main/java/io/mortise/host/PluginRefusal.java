package io.mortise.host;

/** A jar cannot serve as a plug-in. The message tells the operator why. */
final class PluginRefusal extends Exception {

    private static final long serialVersionUID = 1L;

    PluginRefusal(String reason) {
        super(reason);
    }

    PluginRefusal(String reason, Throwable cause) {
        super(reason, cause);
    }
}
