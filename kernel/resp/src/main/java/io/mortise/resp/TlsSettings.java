package io.mortise.resp;

import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import java.util.List;

/** The declarations of the {@code tls-*} settings. */
final class TlsSettings {

    final Setting<Long> port = Setting.of("tls-port", Listeners.PORT, "0")
            .summary("The TCP port for TLS clients, or `any` for a free one; 0 is none.");

    final Setting<String> certificate =
            file("tls-cert-file", "The server's certificate, and then those that vouch for it.");

    final Setting<String> key = file("tls-key-file", "The private key of that certificate.");

    final Setting<String> password =
            text("tls-key-file-pass", "The password of that key.").secret();

    final Setting<String> clientCertificate =
            file("tls-client-cert-file", "Another certificate to show when the server connects to others.");

    final Setting<String> clientKey = file("tls-client-key-file", "The private key of the client certificate.");

    final Setting<String> clientPassword = text(
                    "tls-client-key-file-pass", "The password of the client certificate's key.")
            .secret();

    final Setting<String> caFile = file("tls-ca-cert-file", "The authorities whose certificates are trusted.");

    final Setting<String> caFolder =
            file("tls-ca-cert-dir", "A folder of trusted authorities, prepared with `openssl rehash`.");

    final Setting<ClientAuth> clientAuthentication = Setting.of(
                    "tls-auth-clients", Format.choice(ClientAuth.class), "yes")
            .summary("Whether a client has to show a trusted certificate: `yes`, `no` or `optional`.");

    final Setting<Boolean> replication = Setting.of("tls-replication", Format.yesOrNo(), "no")
            .summary("Whether a replica or a sentinel connects over TLS.");

    final Setting<Boolean> cluster = Setting.of("tls-cluster", Format.yesOrNo(), "no")
            .summary("Whether the cluster's links and `MIGRATE` use TLS.");

    final Setting<String> protocols = text("tls-protocols", "`TLSv1.2`, `TLSv1.3`, or by default both.");

    final Setting<String> ciphers = text("tls-ciphers", "The ciphers for TLS 1.2, as a list in OpenSSL's notation.");

    final Setting<String> cipherSuites =
            text("tls-ciphersuites", "The cipher suites for TLS 1.3, with colons between them.");

    final Setting<Boolean> preferServerCiphers = Setting.of("tls-prefer-server-ciphers", Format.yesOrNo(), "no")
            .summary("Whether the server's order of ciphers counts, rather than the client's.");

    final Setting<Boolean> sessionCaching = Setting.of("tls-session-caching", Format.yesOrNo(), "yes")
            .summary("Whether a client that reconnects may resume its TLS session.");

    final Setting<Long> sessionCacheSize = Setting.of(
                    "tls-session-cache-size", Format.integer(0, Integer.MAX_VALUE), "20480")
            .summary("The most TLS sessions that are remembered; 0 is no limit.");

    final Setting<Long> sessionCacheSeconds = Setting.of(
                    "tls-session-cache-timeout", Format.integer(0, Integer.MAX_VALUE), "300")
            .summary("The seconds for which a TLS session can be resumed; 0 is Java's default.");

    List<Setting<?>> allExceptPort() {
        return List.of(
                certificate,
                key,
                password,
                clientCertificate,
                clientKey,
                clientPassword,
                caFile,
                caFolder,
                clientAuthentication,
                replication,
                cluster,
                protocols,
                ciphers,
                cipherSuites,
                preferServerCiphers,
                sessionCaching,
                sessionCacheSize,
                sessionCacheSeconds);
    }

    boolean isTlsEnabled() {
        return port.get() != 0 || replication.get() || cluster.get();
    }

    private static Setting<String> text(String name, String summary) {
        return Setting.of(name, Format.text(), "").summary(summary);
    }

    private static Setting<String> file(String name, String summary) {
        return text(name, summary).reloading();
    }

    enum ClientAuth {
        NO,
        YES,
        OPTIONAL
    }
}
