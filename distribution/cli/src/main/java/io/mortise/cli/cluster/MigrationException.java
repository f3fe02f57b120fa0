package io.mortise.cli.cluster;

import io.mortise.cli.console.CliException;

/** A reason why a migration cannot go on, which waiting for a node would not remove. */
final class MigrationException extends CliException {
    private static final long serialVersionUID = 1;

    MigrationException(String reason) {
        super("[ERR] " + reason);
    }
}
