package io.waypost.transport;

import java.net.InetSocketAddress;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/** A bound UDP socket. Any thread may call it, and no call blocks. */
@ProviderType
public interface Datagrams extends AutoCloseable {

    /** Takes what arrives, on the socket's own thread. No method may block. */
    @ConsumerType
    interface Receiver {

        /** The array is the transport's, and is overwritten after the call. */
        void received(byte[] bytes, int length, InetSocketAddress from);

        /** Nothing more is waiting, or enough has come for now. */
        void endOfRead();
    }

    /** One that cannot be sent is dropped, as it might be on the way. */
    void send(byte[] bytes, int length, InetSocketAddress to);

    @Override
    void close();
}
