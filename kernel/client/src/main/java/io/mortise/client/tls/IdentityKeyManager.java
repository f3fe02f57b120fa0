package io.mortise.client.tls;

import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * A key manager with one identity, which may be replaced. Like OpenSSL, it presents that identity whichever certificate
 * authorities the peer asks for. The alias changes with the certificate, because some callers cache by alias.
 */
public final class IdentityKeyManager extends X509ExtendedKeyManager {

    private final Supplier<Identity> identity;

    /** Creates a key manager that asks the supplier for the identity in every handshake. */
    public IdentityKeyManager(Supplier<Identity> identity) {
        this.identity = identity;
    }

    @Override
    public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
        return aliasFor(keyTypes);
    }

    @Override
    public @Nullable String chooseEngineClientAlias(String[] keyTypes, Principal[] issuers, SSLEngine engine) {
        return aliasFor(keyTypes);
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
        return aliasFor(keyType);
    }

    @Override
    public @Nullable String chooseEngineServerAlias(String keyType, Principal[] issuers, SSLEngine engine) {
        return aliasFor(keyType);
    }

    @Override
    public String @Nullable [] getClientAliases(String keyType, Principal[] issuers) {
        return getServerAliases(keyType, issuers);
    }

    @Override
    public String @Nullable [] getServerAliases(String keyType, Principal[] issuers) {
        String alias = aliasFor(keyType);
        return alias == null ? null : new String[] {alias};
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        return identity.get().chain().toArray(X509Certificate[]::new);
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        return identity.get().key();
    }

    /** A type such as {@code EC_RSA} also names the issuer's key, after the underscore. */
    private @Nullable String aliasFor(String... keyTypes) {
        Identity current = identity.get();
        String algorithm = current.key().getAlgorithm();
        boolean accepted =
                Stream.of(keyTypes).anyMatch(type -> type.equals(algorithm) || type.startsWith(algorithm + "_"));
        return accepted ? Integer.toHexString(current.chain().hashCode()) : null;
    }
}
