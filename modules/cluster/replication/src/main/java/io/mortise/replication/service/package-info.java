/**
 * What another bundle, such as the cluster's, needs to steer replication. It looks up the {@link
 * io.mortise.replication.service.Replication} service and becomes its {@link
 * io.mortise.replication.service.Supervisor}.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.replication.service;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
