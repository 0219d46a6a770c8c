package io.waypost.dispatcher.hubs;

import io.waypost.WaypostException;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The way to one other hub. Any thread may call it, and no call blocks. */
@ProviderType
public interface Channel {

    /** The bytes that wait for that hub and slow their senders: none while it is being shed. */
    long backlogBytes();

    /** A number that changes for as long as that hub keeps answering. */
    long progress();

    /** Why it takes no requests just now, if it does not. */
    @Nullable
    WaypostException obstacle();

    Shipper shipper();

    /** Has it skip publications and take no requests, until its backlog has drained. */
    void shed(String reason);

    /** Says that its envoy has new credit. */
    void credited();

    /** Says that this hub has refused a publication from that one. */
    void refused(WaypostException reason);
}
