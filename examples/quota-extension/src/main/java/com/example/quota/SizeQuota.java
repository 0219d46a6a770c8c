package com.example.quota;

import io.waypost.broker.Publication;
import io.waypost.broker.PublishInterceptor;
import io.waypost.dispatcher.Verdict;
import io.waypost.message.Message;
import java.util.concurrent.atomic.LongAdder;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Modified;

/** Refuses publications that are larger than the operator allows. */
@Component(
        configurationPid = "com.example.quota",
        service = {PublishInterceptor.class, SizeQuota.class},
        immediate = true)
public final class SizeQuota implements PublishInterceptor {

    /** The settings in {@code etc/com.example.quota.cfg}. */
    public @interface Config {
        int maxBytes() default 65_536;
    }

    private final LongAdder refused = new LongAdder();
    private volatile int maxBytes;

    /** With a method for changes too, the quota is not away while its file is read again. */
    @Activate
    @Modified
    void configure(Config config) {
        limitTo(config.maxBytes());
    }

    void limitTo(int bytes) {
        maxBytes = bytes;
    }

    @Override
    public Verdict inspect(Publication publication) {
        if (publication.size() <= maxBytes) {
            return Verdict.accept();
        }
        refused.increment();
        return Verdict.refuse("%s takes at most %d bytes.".formatted(publication.topic(), maxBytes));
    }

    Message report() {
        return Message.of("maxBytes", maxBytes, "refused", refused.sum());
    }
}
