package io.mortise.host.framework;

/** A jar cannot be loaded or unloaded as a plug-in. The message tells the operator why. */
final class PluginRefusedException extends Exception {

    private static final long serialVersionUID = 1L;

    PluginRefusedException(String reason) {
        super(reason);
    }

    PluginRefusedException(String reason, Throwable cause) {
        super(reason, cause);
    }
}
