package io.mortise.client.tls;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Chooses among the JDK's cipher suites by lists in OpenSSL's notation.
 *
 * <p>Each suite of TLS 1.2 gets the keywords that select it in OpenSSL: its name, and those for its key exchange, signature,
 * cipher and hash. A term of the list selects the suites that have all its keywords. Suites that the JDK lacks select
 * nothing, as in an OpenSSL that was built without them. A keyword that is not known at all is refused, since a misspelt
 * exclusion would silently leave its suites enabled.
 */
public final class CipherNames {

    private static final Pattern SUITE = Pattern.compile(
            "TLS_(?:(ECDHE|DHE)_)?(RSA|ECDSA|DSS)_WITH_(?:AES_(128|256)_(GCM|CBC)|CHACHA20_POLY1305)_(SHA\\d*)");

    /** The names of whole suites, and the keywords of OpenSSL that may select nothing here. */
    private static final Pattern KNOWN = Pattern.compile(
            "((ECDHE?|DHE?|EDH|ADH|AECDH|RSA|ECDSA|DSS|PSK|SRP|KRB5|EXP|NULL|AES|AES128|AES256|128|256|CHACHA20|POLY1305"
                    + "|CAMELLIA\\d*|ARIA\\d*|SEED|IDEA|3?DES|RC[24]|EDE|GCM|CCM8?|CBC3?|SHA(1|256|384)?|MD5)(-|$))+"
                    + "|[ka](RSA|DSS|ECDSA|DH[Erd]?|EDH|ECDH[Ere]?|EECDH|(RSA|DHE|ECDHE)?PSK|SRP|GOST\\d*)|[ae]NULL|EECDH"
                    + "|AESGCM|AESCCM8?|ARIAGCM|GOST\\w*|MEDIUM|LOW|EXPORT\\d*|COMPLEMENTOF(ALL|DEFAULT)|SSLv[23]|TLSv1(\\.[02])?");

    private static final Pattern VERSION_13 =
            Pattern.compile("TLS_(AES_(128|256)_(GCM|CCM|CCM_8)|CHACHA20_POLY1305)_SHA\\d+");

    private CipherNames() {}

    /**
     * The suites to enable, the best first. An empty list enables all suites of its TLS version.
     *
     * @param ciphers the ciphers for TLS 1.2, as {@code openssl ciphers} takes them
     * @param ciphersuites the suites for TLS 1.3, with colons between them
     * @param available the names that the JDK offers
     */
    public static List<String> select(String ciphers, String ciphersuites, List<String> available) throws IOException {
        List<String> tls13 =
                available.stream().filter(VERSION_13.asMatchPredicate()).toList();
        List<String> tls12 =
                available.stream().filter(name -> !tls13.contains(name)).toList();
        return Stream.concat(
                        (ciphersuites.isBlank() ? tls13 : selectTls13(ciphersuites, tls13)).stream(),
                        (ciphers.isBlank() ? tls12 : selectTls12(ciphers, tls12)).stream())
                .toList();
    }

    private static List<String> selectTls13(String list, List<String> available) throws IOException {
        List<String> terms = terms(list);
        for (String term : terms) {
            if (!VERSION_13.matcher(term).matches()) {
                throw new IOException("'" + term + "' is no cipher suite of TLS 1.3");
            }
        }
        return requireNotEmpty(
                terms.stream().filter(available::contains).distinct().toList(), list);
    }

    private static List<String> selectTls12(String list, List<String> available) throws IOException {
        List<Suite> allowed = new ArrayList<>();
        available.forEach(name -> Suite.named(name).ifPresent(allowed::add));
        List<Suite> all = List.copyOf(allowed);
        List<Suite> chosen = new ArrayList<>();
        for (String term : terms(list)) {
            if (term.equals("@STRENGTH")) {
                chosen.sort(Comparator.comparing(suite -> suite.keywords.contains("AES128")));
                continue;
            }
            List<String> keywords = keywords(term, all);
            List<Suite> selected = (term.startsWith("+") ? chosen : allowed)
                    .stream()
                            .filter(suite -> suite.keywords.containsAll(keywords))
                            .toList();
            if (term.matches("[-+!].*")) {
                chosen.removeAll(selected);
            }
            if (term.startsWith("!")) {
                allowed.removeAll(selected);
            } else if (!term.startsWith("-")) {
                chosen.addAll(selected.stream()
                        .filter(suite -> !chosen.contains(suite))
                        .toList());
            }
        }
        return requireNotEmpty(chosen.stream().map(Suite::name).toList(), list);
    }

    private static List<String> terms(String list) {
        return Stream.of(list.split("[:, ]")).filter(term -> !term.isEmpty()).toList();
    }

    private static List<String> keywords(String term, List<Suite> all) throws IOException {
        List<String> keywords = List.of(term.replaceFirst("^[-+!]", "").split("\\+", -1));
        for (String keyword : keywords) {
            if (!KNOWN.matcher(keyword).matches()
                    && all.stream().noneMatch(suite -> suite.keywords.contains(keyword))) {
                throw new IOException("'" + keyword + "' in the list of ciphers is unknown, or cannot be honoured");
            }
        }
        return keywords;
    }

    private static List<String> requireNotEmpty(List<String> chosen, String list) throws IOException {
        if (chosen.isEmpty()) {
            throw new IOException("'" + list + "' leaves no cipher that this Java offers");
        }
        return chosen;
    }

    /** A suite of TLS 1.2 under its name in Java, with the keywords that select it. */
    private record Suite(String name, Set<String> keywords) {

        static Optional<Suite> named(String name) {
            Matcher parts = SUITE.matcher(name);
            if (!parts.matches()) {
                return Optional.empty();
            }
            String exchange = parts.group(1) == null ? "RSA" : parts.group(1);
            String signature = parts.group(2);
            String cipher = parts.group(3) == null ? "CHACHA20" : "AES" + parts.group(3);
            String mode = parts.group(4) == null ? "POLY1305" : parts.group(4);
            String hash = parts.group(5);
            String prefix = exchange.equals("RSA") ? "" : exchange + "-" + signature + "-";

            Set<String> keywords = new HashSet<>(List.of("ALL", "DEFAULT", "HIGH", cipher, "a" + signature));
            keywords.addAll(
                    switch (exchange) {
                        case "ECDHE" -> List.of("ECDHE", "kECDHE", "EECDH", "kEECDH", "ECDH");
                        case "DHE" -> List.of("DHE", "kDHE", "EDH", "kEDH", "DH");
                        default -> List.of("RSA", "kRSA");
                    });
            keywords.addAll(
                    switch (mode) {
                        case "GCM" -> List.of(prefix + cipher + "-GCM-" + hash, "AES", "AESGCM");
                        case "CBC" -> List.of(prefix + cipher + "-" + hash, "AES", "CBC", hash);
                        default -> List.of(prefix + "CHACHA20-POLY1305");
                    });
            if (!signature.equals("RSA")) {
                keywords.add(signature);
            }
            if (!hash.equals("SHA")) {
                keywords.add("TLSv1.2");
            } else {
                keywords.addAll(
                        exchange.equals("ECDHE") ? List.of("SHA1", "TLSv1", "TLSv1.0") : List.of("SHA1", "SSLv3"));
            }
            return Optional.of(new Suite(name, keywords));
        }
    }
}
