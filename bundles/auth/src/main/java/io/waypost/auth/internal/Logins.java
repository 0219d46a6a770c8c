package io.waypost.auth.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.access.Authenticator;
import io.waypost.dispatcher.access.Principal;
import io.waypost.peer.PeerNames;
import io.waypost.text.Printable;
import io.waypost.time.Ticker;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.karaf.jaas.config.JaasRealm;

/** Turns credentials into principals, and says later whether a login still holds. Any thread may call it. */
final class Logins implements Authenticator, AutoCloseable {

    /** No one guesses a password this long, so one that is remembered may pass a line that a guesser has filled. */
    private static final int UNGUESSABLE_LENGTH = 20;

    /** Another realm cannot tell us of a change, so its answers are trusted only briefly. */
    private static final Duration FOREIGN_MEMORY = Duration.ofSeconds(30);

    private static final Duration OWN_MEMORY = Duration.ofDays(3650);

    private static final String FOREIGN_PROOF = "realm ";

    private final AccountFiles accounts;
    private final Ticker ticker;
    private final WaypostRealm ownRealm;
    private final List<JaasRealm> realms = new CopyOnWriteArrayList<>();
    private final RememberedLogins remembered = new RememberedLogins();
    private final LoginQueue queue;
    private final Set<CompletableFuture<Principal>> unanswered = ConcurrentHashMap.newKeySet();
    private volatile String realmName = WaypostRealm.NAME;

    Logins(AccountFiles accounts, Ticker ticker) {
        this.accounts = accounts;
        this.ticker = ticker;
        this.ownRealm = new WaypostRealm(accounts);
        this.queue = new LoginQueue(ticker);
    }

    JaasRealm ownRealm() {
        return ownRealm;
    }

    List<JaasRealm> otherRealms() {
        return realms;
    }

    void useRealm(String name) {
        realmName = name;
    }

    private Optional<JaasRealm> realm() {
        String name = realmName;
        return name.equals(WaypostRealm.NAME)
                ? Optional.of(ownRealm)
                : realms.stream()
                        .filter(realm -> realm.getName().equals(name))
                        .max(Comparator.comparingInt(JaasRealm::getRank));
    }

    List<String> problems() {
        return realm().isPresent()
                ? List.of()
                : List.of("There is no JAAS realm %s, so no password is accepted. See jaas:realm-list."
                        .formatted(Printable.quote(realmName)));
    }

    /** What a password login to that realm rests on, or nothing for a user who cannot be in it. */
    private Optional<String> proofOf(String realm, String user) {
        if (realm.equals(WaypostRealm.NAME)) {
            return accounts.find(user).map(account -> account.hash().text());
        }
        // A colon marks the users that the hub makes itself, for bundles and issued credentials.
        boolean impostor =
                user.isEmpty() || user.equals(Principal.ANONYMOUS) || user.contains(":") || PeerNames.isAddress(user);
        return impostor ? Optional.empty() : Optional.of(FOREIGN_PROOF + realm);
    }

    @Override
    @SuppressWarnings({"FutureReturnValueIgnored", "CollectionUndefinedEquality"}) // Both outcomes reach the answer.
    public CompletableFuture<Principal> byPassword(String user, String password, InetAddress source) {
        accounts.checkUsable();
        JaasRealm realm =
                realm().orElseThrow(() -> ErrorCode.UNAVAILABLE.because("The hub's JAAS realm is not running."));
        long started = System.nanoTime();
        CompletableFuture<Principal> answer = new CompletableFuture<>();
        unanswered.add(answer);
        answer.whenComplete((principal, failure) -> unanswered.remove(answer));
        check(realm, new LoginQueue.Origin(source, user), password).whenComplete((principal, failure) -> {
            if (failure == null && principal.isPresent()) {
                answer.complete(principal.get());
                return;
            }
            // Every refusal takes the same time, so it does not show whether the user exists.
            WaypostException refusal = failure == null
                    ? ErrorCode.LOGIN_FAILED.because("The user or password is wrong.")
                    : WaypostException.from(failure, ErrorCode.FAILED);
            ticker.after(
                    LoginQueue.PENALTY.minusNanos(System.nanoTime() - started),
                    () -> answer.completeExceptionally(refusal));
        });
        return answer;
    }

    private CompletableFuture<Optional<Principal>> check(JaasRealm realm, LoginQueue.Origin origin, String password) {
        Optional<String> proof = proofOf(realm.getName(), origin.user());
        // Some directories take an empty password for an anonymous bind, and report success.
        if (proof.isEmpty() || password.isEmpty()) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
        String digest = remembered.digest(origin.user(), password, proof.get());
        RememberedLogins.Outcome known = remembered.recall(digest);
        if (known != null
                && (known.principal() == null || password.length() >= UNGUESSABLE_LENGTH || !queue.isSuspect(origin))) {
            return CompletableFuture.completedFuture(Optional.ofNullable(known.principal()));
        }
        return queue.submit(origin, digest, () -> {
            RememberedLogins.Outcome meanwhile = remembered.recall(digest);
            if (meanwhile != null) {
                return Optional.ofNullable(meanwhile.principal());
            }
            Optional<Principal> principal = new RealmLogin(realm)
                    .login(origin.user(), password)
                    .map(roles -> new Principal(origin.user(), Principal.Kind.PASSWORD, roles, proof.get()));
            remembered.remember(digest, principal.orElse(null), realm.equals(ownRealm) ? OWN_MEMORY : FOREIGN_MEMORY);
            return principal;
        });
    }

    @Override
    public CompletableFuture<Principal> byCertificate(String user) {
        accounts.checkUsable();
        Principal principal = new Principal(user, Principal.Kind.CERTIFICATE, Set.of(), "");
        rolesOf(principal);
        return CompletableFuture.completedFuture(principal);
    }

    /** The roles that a principal has now; fails if its login no longer holds. */
    Set<String> rolesOf(Principal principal) {
        String realm = realmName;
        return switch (principal.kind()) {
            case ANONYMOUS, BUNDLE, ISSUED, HUB -> principal.roles();
            case CERTIFICATE, ACCOUNT -> accountOf(principal).roles();
            case PASSWORD -> {
                Set<String> roles =
                        realm.equals(WaypostRealm.NAME) ? accountOf(principal).roles() : principal.roles();
                if (!proofOf(realm, principal.user()).equals(Optional.of(principal.proof()))) {
                    throw ErrorCode.LOGIN_FAILED.because(
                            "The password of user %s has changed.".formatted(Printable.quote(principal.user())));
                }
                yield roles;
            }
        };
    }

    /** A login to the hub's own realm rests on a password's hash, which a lasting principal does without. */
    Principal lasting(Principal principal) {
        boolean hasAccount = principal.kind() == Principal.Kind.PASSWORD
                && !principal.proof().startsWith(FOREIGN_PROOF);
        return hasAccount ? Principal.named(principal.user()) : principal;
    }

    private Account accountOf(Principal principal) {
        accounts.checkUsable();
        return accounts.find(principal.user())
                .orElseThrow(() -> ErrorCode.LOGIN_FAILED.because(
                        "The hub has no user %s.".formatted(Printable.quote(principal.user()))));
    }

    @Override
    public void close() {
        queue.close();
        unanswered.forEach(answer ->
                answer.completeExceptionally(ErrorCode.UNAVAILABLE.because("The hub's auth service has stopped.")));
    }
}
