package com.example.quota;

import io.waypost.dispatcher.ActionCall;
import io.waypost.dispatcher.ActionHandler;
import io.waypost.message.Message;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Adds the action {@code quota}, and wraps the built-in {@code identify} so that every client can learn the limit. */
@Component
public final class QuotaActions implements ActionHandler {

    private final SizeQuota quota;

    @Activate
    public QuotaActions(@Reference SizeQuota quota) {
        this.quota = quota;
    }

    @Override
    public Set<String> actions() {
        return Set.of("quota", "identify");
    }

    @Override
    public CompletableFuture<Message> handle(ActionCall call) {
        if (call.action().equals("quota")) {
            return CompletableFuture.completedFuture(quota.report());
        }
        return call.next()
                .thenApply(identity -> identity.toBuilder()
                        .attribute("quotaBytes", quota.report().integer("maxBytes"))
                        .build());
    }
}
