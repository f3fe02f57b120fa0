package io.mortise.console;

import io.mortise.api.Server;
import io.mortise.api.net.Tls;
import io.mortise.api.setting.Setting;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.security.GeneralSecurityException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;

/** Applies the server's {@code tls-*} settings to the console's connections. */
final class ConsoleTls {

    private final Server server;

    ConsoleTls(Server server) {
        this.server = server;
    }

    /** A server that offers TLS to its clients never lets a password reach the console unencrypted. */
    boolean isOn() {
        return !setting("tls-port", "0").equals("0");
    }

    /** Each connection has a context of its own, so no resumed session can outlive a change of the certificates. */
    SslHandler newHandler() throws IOException, GeneralSecurityException {
        Tls tls = server.tls();
        String clientAuth = setting("tls-auth-clients", "yes");
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(
                new KeyManager[] {tls.serverKeys()},
                clientAuth.equals("no") ? new TrustManager[0] : new TrustManager[] {tls.trust()},
                null);
        SSLParameters parameters = new SSLParameters(
                tls.cipherSuites().toArray(String[]::new), tls.protocols().toArray(String[]::new));
        parameters.setUseCipherSuitesOrder(
                setting("tls-prefer-server-ciphers", "no").equals("yes"));
        if (clientAuth.equals("optional")) {
            parameters.setWantClientAuth(true);
        } else {
            parameters.setNeedClientAuth(!clientAuth.equals("no"));
        }
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(false);
        engine.setSSLParameters(parameters);
        return new SslHandler(engine);
    }

    private String setting(String name, String ifAbsent) {
        Setting<?> setting = server.settings().find(name);
        return setting == null ? ifAbsent : setting.text();
    }
}
