package io.mortise.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.spi.storage.Storage;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class GrowthForecastTest {

    private final long[] keys = new long[2];
    private final Map<Object, Object> factors = new HashMap<>();
    private final Storage storage = (Storage) Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Storage.class},
            (proxy, method, arguments) -> method.getName().equals("size")
                    ? (Object) keys[(int) arguments[0]]
                    : factors.put(arguments[0], arguments[1]));
    private final GrowthForecast forecast = new GrowthForecast(storage, keys.length);

    @Test
    void onlyTheDatabasesThatGrewInTheLastPartAreExpectedToGrow() {
        keys[0] = 100;
        forecast.update(250, 1000);
        assertThat(factors).isEqualTo(Map.of(0, 4.0));

        keys[1] = 50;
        forecast.update(500, 1000);
        assertThat(factors).isEqualTo(Map.of(0, 1.0, 1, 3.0));
    }

    @Test
    void anEarlyForecastIsCautious() {
        keys[0] = 100;
        assertThat(forecast.isDue(10, 1000)).isFalse();
        assertThat(forecast.isDue(40, 1000)).isTrue();

        forecast.update(40, 1000);
        assertThat(factors).isEqualTo(Map.of(0, 8.0));
    }
}
