package io.waypost.client;

import io.waypost.ErrorCode;
import java.util.OptionalLong;

/**
 * Says that a listener may have missed messages.
 *
 * @param missed how many, where the hub counted them
 * @param last whether the client has stopped for good, so that nothing follows
 */
public record Gap(ErrorCode code, String reason, OptionalLong missed, boolean last) {

    @Override
    public String toString() {
        return (missed.isPresent() ? "Missed " + missed.getAsLong() + " messages. " : "Messages may be missing. ")
                + reason;
    }
}
