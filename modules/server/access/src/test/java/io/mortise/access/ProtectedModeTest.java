package io.mortise.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.spi.session.Sessions;
import io.mortise.spi.session.SystemSession;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtectedModeTest {

    @ParameterizedTest
    @CsvSource({
        "192.0.2.1:5000, yes, '', true",
        "[2001:db8::1]:5000, yes, '', true",
        "127.0.0.1:5000, yes, '', false",
        "[::1]:5000, yes, '', false",
        "192.0.2.1:5000, no, '', false",
        "192.0.2.1:5000, yes, secret, false"
    })
    void onlyARemoteClientOfAServerWithoutAPasswordIsTurnedAway(
            String address, String mode, String password, boolean closed) {
        List<String> calls = new ArrayList<>();
        UserTable userTable = new UserTable();
        userTable.put(User.open().withPassword(password));
        SessionUsers sessionUsers =
                new SessionUsers(fake(Sessions.class, address, new ArrayList<>()), userTable, () -> mode.equals("yes"));

        sessionUsers.opened(fake(SystemSession.class, address, calls));

        assertThat(calls.contains("close")).isEqualTo(closed);
    }

    /** Notes the calls that it gets, and answers them with the address or with further fakes. */
    private static <T> T fake(Class<T> type, String address, List<String> calls) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    calls.add(method.getName());
                    if (method.isDefault()) {
                        return InvocationHandler.invokeDefault(proxy, method, arguments);
                    }
                    if (method.getReturnType() == boolean.class) {
                        return false;
                    }
                    return method.getReturnType().isInterface()
                            ? fake(method.getReturnType(), address, calls)
                            : address;
                }));
    }
}
