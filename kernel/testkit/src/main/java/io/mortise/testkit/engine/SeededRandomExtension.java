package io.mortise.testkit.engine;

import java.util.List;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

/**
 * Gives a test its {@link SeededRandom}, and says how to replay one that fails. The seed is fixed, so that a build is
 * repeatable; {@code -Dmortise.seed=N} tries another.
 */
public final class SeededRandomExtension implements ParameterResolver, TestExecutionExceptionHandler {

    private static final String PARAMETER = "mortise.seed";
    private static final long DEFAULT_SEED = 1;

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == SeededRandom.class;
    }

    @Override
    public SeededRandom resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return new SeededRandom(seed(context));
    }

    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable failure) {
        List<Class<?>> enclosing = context.getEnclosingTestClasses();
        Class<?> testClass = enclosing.isEmpty() ? context.getRequiredTestClass() : enclosing.get(0);
        throw new AssertionError(
                "%s%nReplay with: mvn test -Dtest=%s -D%s=%d"
                        .formatted(failure, testClass.getSimpleName(), PARAMETER, seed(context)),
                failure);
    }

    private static long seed(ExtensionContext context) {
        return context.getConfigurationParameter(PARAMETER, Long::valueOf).orElse(DEFAULT_SEED);
    }
}
