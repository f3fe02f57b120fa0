/**
 * The Spring Boot starter. It runs an embedded server as a bean, and points Spring Data Redis at that server. Properties
 * under {@code mortise} configure it.
 */
@NullMarked
package io.mortise.spring;

import org.jspecify.annotations.NullMarked;
