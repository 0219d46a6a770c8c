package com.example.quota;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.waypost.broker.Publication;
import io.waypost.dispatcher.Verdict;
import io.waypost.message.Message;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SizeQuotaTest {

    @Test
    void refusesOnlyWhatIsOverTheLimit() {
        SizeQuota quota = new SizeQuota();
        quota.limitTo(4);

        Verdict atLimit = quota.inspect(new Publication(null, "logs", Message.ofText("1234")));
        Verdict over = quota.inspect(new Publication(null, "logs", Message.ofText("12345")));

        assertEquals(Optional.empty(), atLimit.refusal());
        assertEquals(Optional.of("logs takes at most 4 bytes."), over.refusal());
        assertEquals(1, quota.report().integer("refused"));
    }
}
