package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.access.Authenticator;
import io.waypost.dispatcher.access.LoginInterceptor;
import io.waypost.dispatcher.access.Principal;
import io.waypost.dispatcher.internal.extension.Faults;
import io.waypost.dispatcher.internal.extension.LoginChain;
import io.waypost.wire.Identity;
import java.net.InetAddress;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import org.jspecify.annotations.Nullable;

/** Finds out who one client is, from the interceptors, the issued credentials and the authenticator. Any thread may call it. */
final class LoginCheck {

    private static final String INTERCEPTOR = "A login interceptor";

    private final Exchange exchange;
    private final LoginChain.Claim claim;
    private final BooleanSupplier anonymousAllowed;
    private final CompletableFuture<Principal> verdict = new CompletableFuture<>();
    private final AtomicInteger ticks = new AtomicInteger();
    private volatile @Nullable LoginChain chain;

    LoginCheck(
            Exchange exchange,
            Identity identity,
            @Nullable X509Certificate certificate,
            InetAddress source,
            BooleanSupplier anonymousAllowed) {
        this.exchange = exchange;
        this.anonymousAllowed = anonymousAllowed;
        this.claim = new LoginChain.Claim(
                identity,
                Optional.ofNullable(identity.login())
                        .map(Identity.Login::user)
                        .or(() -> Optional.ofNullable(certificate).map(LoginCheck::commonName)),
                source);
    }

    Optional<String> user() {
        return claim.user();
    }

    /** Throws UNAVAILABLE, having done nothing, while something that it needs is away. Cancel the verdict to give up. */
    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes reach the verdict.
    CompletableFuture<Principal> start() {
        List<LoginInterceptor> interceptors = exchange.extensions.lineup().interceptors();
        Authenticator authenticator = exchange.roster.authenticator();
        if (interceptors.isEmpty()) {
            return ownCheck(authenticator);
        }
        LoginChain started = new LoginChain(interceptors, claim, () -> ownCheck(authenticator));
        chain = started;
        Future<?> task = exchange.workers.submit(() -> started.start().whenComplete((principal, failure) -> {
            if (failure == null) {
                verdict.complete(principal);
            } else {
                verdict.completeExceptionally(Faults.refusalFor(INTERCEPTOR, claim.source(), failure));
            }
        }));
        verdict.whenComplete((principal, failure) -> {
            if (verdict.isCancelled()) {
                task.cancel(true);
            }
        });
        return verdict;
    }

    private CompletableFuture<Principal> ownCheck(Authenticator authenticator) {
        Identity.Login login = claim.identity().login();
        if (login != null) {
            return exchange.credentials
                    .check(login)
                    .map(CompletableFuture::completedFuture)
                    .orElseGet(() -> authenticator.byPassword(login.user(), login.password(), claim.source()));
        }
        if (claim.user().isPresent()) {
            return authenticator.byCertificate(claim.user().get());
        }
        if (!anonymousAllowed.getAsBoolean()) {
            throw ErrorCode.LOGIN_FAILED.because(
                    "This listener takes no anonymous clients. Log in with a user and password.");
        }
        return CompletableFuture.completedFuture(Principal.anonymous());
    }

    /** Returns a refusal once the interceptors have had their time. */
    @Nullable
    WaypostException tick() {
        LoginChain current = chain;
        int seconds = exchange.limits().handlerSeconds();
        boolean late = current != null
                && !verdict.isDone()
                && !current.awaitsOwnCheck()
                && ticks.incrementAndGet() > Limits.ticks(seconds);
        return late ? Faults.timeout(INTERCEPTOR, seconds) : null;
    }

    private static String commonName(X509Certificate certificate) {
        try {
            List<String> names = new LdapName(
                            certificate.getSubjectX500Principal().getName())
                    .getRdns().stream()
                            .filter(part -> part.getType().equalsIgnoreCase("CN"))
                            .map(part -> String.valueOf(part.getValue()))
                            .toList();
            if (names.size() != 1) {
                throw ErrorCode.LOGIN_FAILED.because(
                        "A client's certificate must have one common name, which is its user.");
            }
            return names.getFirst();
        } catch (InvalidNameException e) {
            throw ErrorCode.LOGIN_FAILED.because("The subject of the client's certificate is malformed.", e);
        }
    }
}
