package io.waypost.dispatcher.internal.extension;

import io.waypost.dispatcher.access.LoginAttempt;
import io.waypost.dispatcher.access.LoginInterceptor;
import io.waypost.dispatcher.access.Principal;
import io.waypost.message.Message;
import io.waypost.wire.Identity;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One login's way along the interceptors to the hub's own check. Any thread may call it. */
public final class LoginChain {

    /**
     * What is known of a client before it is let in.
     *
     * @param user whom its password or certificate is for
     */
    public record Claim(Identity identity, Optional<String> user, InetAddress source) {}

    private final List<LoginInterceptor> interceptors;
    private final Claim claim;
    private final Callable<CompletableFuture<Principal>> ownCheck;
    private volatile @Nullable CompletableFuture<Principal> ownVerdict;

    public LoginChain(
            List<LoginInterceptor> interceptors, Claim claim, Callable<CompletableFuture<Principal>> ownCheck) {
        this.interceptors = interceptors;
        this.claim = claim;
        this.ownCheck = ownCheck;
    }

    /** Runs other people's code, and throws nothing. */
    public CompletableFuture<Principal> start() {
        return ask(0);
    }

    /** Whether the wait is for the hub's own check, whose queue is no interceptor's fault. */
    public boolean awaitsOwnCheck() {
        CompletableFuture<Principal> verdict = ownVerdict;
        return verdict != null && !verdict.isDone();
    }

    private CompletableFuture<Principal> ask(int place) {
        if (place < interceptors.size()) {
            return Faults.guard(() -> interceptors.get(place).intercept(new Attempt(place)));
        }
        CompletableFuture<Principal> verdict = Faults.guard(ownCheck);
        ownVerdict = verdict;
        return verdict;
    }

    private final class Attempt implements LoginAttempt {

        private final int place;

        Attempt(int place) {
            this.place = place;
        }

        @Override
        public String name() {
            return claim.identity.name();
        }

        @Override
        public Message attributes() {
            return claim.identity.attributes();
        }

        @Override
        public Optional<String> user() {
            return claim.user;
        }

        @Override
        public Optional<String> password() {
            return Optional.ofNullable(claim.identity.login()).map(Identity.Login::password);
        }

        @Override
        public InetAddress source() {
            return claim.source;
        }

        @Override
        public CompletableFuture<Principal> next() {
            return ask(place + 1);
        }
    }
}
