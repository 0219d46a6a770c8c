package io.waypost.dispatcher.hubs;

import io.waypost.message.Sender;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/** Gathers what one thread sends to other hubs between two flushes, in order. For one thread at a time. */
@ProviderType
public interface Shipment {

    /** The sender of a frame that needs none. */
    Sender NOBODY = new Sender("", "", "", "");

    /** Adds a frame whose fields after the id are those bytes. */
    void add(Channel to, Sender sender, int type, int id, byte[] bytes, int from, int end);

    /** Sends it all, and shows the envoy of each hub that anything went to. */
    void flush(Consumer<Envoy> reached);
}
