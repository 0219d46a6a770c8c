package io.waypost.mqtt.internal.session;

import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.message.Message;
import io.waypost.store.Changes;
import io.waypost.store.Scribe;
import io.waypost.text.Printable;
import io.waypost.text.Utf8;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The state of one user's client identifier. It belongs to its connection while it has one, and else to the {@link Sessions}.
 * Each change returns a future that completes once it is on disk, which is at once for a session that does not persist.
 *
 * <pre>
 * key = 'M'  life:i64  ( 0 | 1 topicFilter | 2 packetId:i32 | 3 packetId:i32 | 4 packetId:i32 )
 * </pre>
 *
 * The values are messages: the session itself, a subscription, nothing for a QoS 2 message that has been received, and the
 * queue offset of one that has been released. The last kind has no value: it is the witness of one that the queues have kept
 * and that has not yet counted as received.
 */
public final class MqttSession {

    /** Its expiry, if it has none. */
    public static final long FOR_EVER = 0xFFFF_FFFFL;

    static final byte OWNER = 'M';

    private static final int HEAD = 0;
    private static final int SUBSCRIPTION = 1;
    private static final int RECEIVED = 2;
    private static final int RELEASED = 3;
    private static final int WITNESS = 4;
    private static final int KIND_AT = 1 + Long.BYTES;
    private static final int OVERHEAD = 1024;
    private static final int ID_BYTES = 96;
    private static final CompletableFuture<Boolean> DONE = CompletableFuture.completedFuture(true);

    /** One user cannot reach another's session, whatever identifier it gives. */
    public record Key(String user, String clientId) {

        @Override
        public String toString() {
            return "The MQTT session %s of user %s".formatted(Printable.quote(clientId), Printable.quote(user));
        }
    }

    public final Key key;

    /** By packet identifier, in the order sent. These outlast a connection, but not the hub. */
    public final Map<Integer, Flight> flights = new LinkedHashMap<>(0);

    /** The packet identifiers of the client's QoS 2 messages that it has not released. */
    public final Set<Integer> received = new HashSet<>(0);

    private final long life;
    private final Scribe scribe;
    private final Budget budget;
    private final Map<String, Subscription> subscriptions = new ConcurrentHashMap<>(2);
    private final Map<Integer, Long> released = new HashMap<>(0);
    private final Set<Integer> witnessed = new HashSet<>(0);

    private volatile long expirySeconds;
    private volatile long leftAt;
    private volatile String queue = "";
    private @Nullable Will will;
    private boolean onDisk;
    private boolean persists;
    private long weight;
    private long headWeight;

    MqttSession(Key key, long life, Scribe scribe, Budget budget) {
        this.key = key;
        this.life = life;
        this.scribe = scribe;
        this.budget = budget;
    }

    /** Takes the first record of a session. One that had a connection when the hub stopped has lost it now. */
    static MqttSession load(byte[] key, Message head, Scribe scribe, Budget budget) {
        MqttSession session =
                new MqttSession(new Key(head.string("user"), head.string("clientId")), lifeOf(key), scribe, budget);
        session.expirySeconds = head.integer("expirySeconds");
        session.leftAt = head.integer("leftAt") == 0 ? System.currentTimeMillis() : head.integer("leftAt");
        session.queue = head.string("queue");
        session.will = head.has("will") ? Will.of(head.group("will")) : null;
        session.onDisk = true;
        session.persists = true;
        return session;
    }

    static long lifeOf(byte[] key) {
        return ByteReader.longAt(key, 1);
    }

    static boolean isHead(byte[] key) {
        return key[KIND_AT] == HEAD;
    }

    /** Takes a further record, unless that is another session's. */
    void loadPart(byte[] key, Supplier<Message> value) {
        if (lifeOf(key) != life) {
            return;
        }
        switch (key[KIND_AT]) {
            case SUBSCRIPTION -> {
                Subscription subscription = Subscription.of(value.get());
                subscriptions.put(subscription.text(), subscription);
                reweigh(subscription.weight(), false);
            }
            case RECEIVED -> received.add(ByteReader.intAt(key, KIND_AT + 1));
            case WITNESS -> witnessed.add(ByteReader.intAt(key, KIND_AT + 1));
            default ->
                released.put(ByteReader.intAt(key, KIND_AT + 1), value.get().integer("offset"));
        }
    }

    /** Packets in flight are weighed only between connections. */
    void weighHead(boolean mayRefuse) {
        long now = OVERHEAD
                + 2L * key.clientId.length()
                + (will == null ? 0 : OVERHEAD + will.message().size())
                + (long) ID_BYTES * (received.size() + released.size() + flights.size())
                + flights.values().stream().mapToLong(Flight::size).sum();
        reweigh(now - headWeight, mayRefuse);
        headWeight = now;
    }

    private void reweigh(long more, boolean mayRefuse) {
        budget.charge(key.user, more, mayRefuse);
        weight += more;
    }

    /** Whether it outlasts its connection, or did when it was made. */
    public boolean persists() {
        return persists;
    }

    public long expirySeconds() {
        return expirySeconds;
    }

    /** Milliseconds since 1970, or 0 while it has a connection. */
    long leftAt() {
        return leftAt;
    }

    @Nullable
    Will will() {
        return will;
    }

    /** The name of its own queue, or empty while it has needed none. */
    public String queue() {
        return queue;
    }

    public Collection<Subscription> subscriptions() {
        return subscriptions.values();
    }

    public @Nullable Subscription subscription(String text) {
        return subscriptions.get(text);
    }

    /** Fails, having changed nothing, if a new connection would take the user past its budget. */
    CompletableFuture<Boolean> update(long expiry, long newLeftAt, @Nullable Will newWill) {
        Will before = will;

        will = newWill;
        try {
            weighHead(newLeftAt == 0);
        } catch (WaypostException e) {
            will = before;
            throw e;
        }
        expirySeconds = expiry;
        leftAt = newLeftAt;
        persists |= expiry > 0;
        onDisk |= persists || will != null;
        return saveHead();
    }

    public CompletableFuture<Boolean> setQueue(String name) {
        queue = name;
        return saveHead();
    }

    private CompletableFuture<Boolean> saveHead() {
        if (!onDisk) {
            return DONE;
        }
        Message.Builder head = Message.builder()
                .attribute("user", key.user)
                .attribute("clientId", key.clientId)
                .attribute("expirySeconds", expirySeconds)
                .attribute("leftAt", leftAt)
                .attribute("queue", queue);
        Optional.ofNullable(will).ifPresent(present -> head.attribute("will", present.toGroup()));
        return write(start(HEAD).toArray(), head.build());
    }

    /** Fails unless the user's budget has room for that in place of any with its text. */
    public void checkRoom(Subscription subscription) {
        Subscription old = subscriptions.get(subscription.text());
        long more = subscription.weight() - (old == null ? 0 : old.weight());
        reweigh(more, true);
        reweigh(-more, false);
    }

    public CompletableFuture<Boolean> put(Subscription subscription) {
        Subscription old = subscriptions.put(subscription.text(), subscription);
        reweigh(subscription.weight() - (old == null ? 0 : old.weight()), false);
        return persists ? write(keyOf(subscription), subscription.toMessage()) : DONE;
    }

    public CompletableFuture<Boolean> remove(Subscription subscription) {
        subscriptions.remove(subscription.text());
        reweigh(-subscription.weight(), false);
        return persists ? write(keyOf(subscription), null) : DONE;
    }

    /**
     * The key by which the queues know a QoS 2 message that comes again before it has counted as received. There is none
     * for a new message whose identifier still has an earlier one's.
     */
    public byte @Nullable [] witness(int packetId, boolean duplicate) {
        return persists && (witnessed.add(packetId) || duplicate) ? keyOf(WITNESS, packetId) : null;
    }

    /** Stores whether that is among the {@link #received}. Once the hub has answered, its witness goes. */
    public CompletableFuture<Boolean> saveReceived(int packetId, boolean answered) {
        if (!persists) {
            return DONE;
        }
        return scribe.write(changes -> {
            change(changes, keyOf(RECEIVED, packetId), received.contains(packetId) ? Message.EMPTY : null);
            if (answered && witnessed.remove(packetId)) {
                changes.delete(keyOf(WITNESS, packetId));
            }
        });
    }

    /** Whether the client has had the message at that offset of the queue, and may have been sent its PUBREL. */
    public boolean isReleased(int packetId, long offset) {
        return released.getOrDefault(packetId, -1L) == offset;
    }

    public CompletableFuture<Boolean> release(int packetId, long offset) {
        released.put(packetId, offset);
        return write(keyOf(RELEASED, packetId), Message.of("offset", offset));
    }

    /** For once the queue has let go of that message. */
    public CompletableFuture<Boolean> forgetRelease(int packetId, long offset) {
        return released.remove(packetId, offset) ? write(keyOf(RELEASED, packetId), null) : DONE;
    }

    CompletableFuture<Boolean> erase() {
        reweigh(-weight, false);
        if (!onDisk) {
            return DONE;
        }
        return scribe.write(changes -> {
            changes.delete(start(HEAD).toArray());
            subscriptions.values().forEach(subscription -> changes.delete(keyOf(subscription)));
            received.forEach(id -> changes.delete(keyOf(RECEIVED, id)));
            witnessed.forEach(id -> changes.delete(keyOf(WITNESS, id)));
            released.keySet().forEach(id -> changes.delete(keyOf(RELEASED, id)));
        });
    }

    private ByteWriter start(int kind) {
        return new ByteWriter().writeByte(OWNER).writeLong(life).writeByte(kind);
    }

    private byte[] keyOf(Subscription subscription) {
        return start(SUBSCRIPTION).write(Utf8.encode(subscription.text())).toArray();
    }

    private byte[] keyOf(int kind, int packetId) {
        return start(kind).writeInt(packetId).toArray();
    }

    private CompletableFuture<Boolean> write(byte[] storeKey, @Nullable Message value) {
        return scribe.write(changes -> change(changes, storeKey, value));
    }

    private static void change(Changes changes, byte[] storeKey, @Nullable Message value) {
        if (value == null) {
            changes.delete(storeKey);
        } else {
            ByteWriter encoded = new ByteWriter();
            value.writeTo(encoded);
            changes.put(storeKey, encoded.toArray());
        }
    }
}
