package io.waypost.overlay.internal.mesh;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.broker.FilterEngine;
import io.waypost.broker.Wants;
import io.waypost.dispatcher.hubs.HubLink;
import io.waypost.dispatcher.hubs.OtherHubs;
import io.waypost.dispatcher.hubs.Shipper;
import io.waypost.overlay.internal.routing.Node;
import io.waypost.overlay.internal.routing.Summary;
import io.waypost.peer.PresenceChange;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One hub's part in the overlay, for one epoch. Its lock guards routes and outgoing streams, and is held once for a parcel
 * and not for a message. Whatever could call back, such as a flush, waits until the lock is let go. Any thread may call it.
 */
public final class Mesh implements Shipper {

    final Node self;
    final OtherHubs hubs;
    final Wants<Remote> wants = new Wants<>();
    final View view = new View(this);
    final Router router;
    final Links links;
    final Remotes remotes = new Remotes(this);
    final OwnState own = new OwnState(this);

    /** The heap that the other hubs' wants and clients take, and may. */
    final AtomicLong farBytes = new AtomicLong();

    volatile long farBudget = Long.MAX_VALUE;

    private final Set<HubLink> touched = new LinkedHashSet<>();
    private final List<Runnable> errands = new ArrayList<>();
    private long lastStream;
    private volatile boolean closed;

    public Mesh(OtherHubs hubs, Node self) {
        this.hubs = hubs;
        this.self = self;
        this.router = new Router(self, view);
        this.links = new Links(this);
    }

    public View view() {
        return view;
    }

    public void setFarBudget(long bytes) {
        farBudget = bytes;
    }

    /** Without an engine, a want counts for its whole pattern. */
    public void useFilters(@Nullable FilterEngine engine) {
        wants.use(engine);
    }

    /** Whether any other hub wants anything. */
    public boolean isWanted() {
        return !wants.isEmpty();
    }

    @Override
    public Loading newShipment() {
        return new Loading(this);
    }

    /** Takes a link that the neighbour has dialled. */
    public Neighbour accept(HubLink link) {
        return new Neighbour(this, link, 0);
    }

    /** Takes a link that this hub has dialled, which must then be {@linkplain #greet greeted}. */
    public Neighbour dialled(HubLink link, int cost) {
        return new Neighbour(this, link, cost);
    }

    public void greet(Neighbour neighbour) {
        links.greet(neighbour);
    }

    /** The links that are up. */
    public List<Neighbour> neighbours() {
        return links.up();
    }

    /** Tells the other hubs what has changed here. */
    public void announce(Summary.Difference difference, List<PresenceChange> changes) {
        change(() -> own.change(difference, changes));
    }

    /** Says that all which this hub had at its start has been announced. */
    public void announcedAll() {
        change(own::becomeWhole);
    }

    /** Ten times a second. */
    public void tick() {
        change(() -> {
            links.tick();
            own.tick();
        });
        remotes.all().forEach(Remote::tick);
        remotes.surplus().ifPresent(Remote::forget);
    }

    /** Does the work under the lock, and then its errands. */
    void change(Runnable work) {
        if (Thread.holdsLock(this)) {
            work.run();
            return;
        }
        List<HubLink> toFlush;
        List<Runnable> toRun;
        synchronized (this) {
            work.run();
            toFlush = List.copyOf(touched);
            toRun = List.copyOf(errands);
            touched.clear();
            errands.clear();
        }
        toFlush.forEach(HubLink::flush);
        toRun.forEach(Runnable::run);
    }

    /** Under the lock, as are the next three. */
    void touch(HubLink link) {
        touched.add(link);
    }

    void later(Runnable errand) {
        errands.add(errand);
    }

    long nextStream() {
        return ++lastStream;
    }

    void submit(Parcel parcel, List<Remote> to) {
        to.forEach(remote -> remote.outbound.add(parcel));
        to.forEach(remote -> remote.outbound.pump());
    }

    boolean isClosed() {
        return closed;
    }

    void checkOpen() {
        if (closed) {
            throw stopping();
        }
    }

    private static WaypostException stopping() {
        return ErrorCode.SHUTDOWN.because("The overlay is stopping.");
    }

    /** Whether every hub that can be reached has all that was sent to it. */
    public boolean isDrained() {
        return remotes.all().stream()
                .allMatch(remote ->
                        remote.outbound.backlogBytes() == 0 || remote.route().isEmpty());
    }

    public void close() {
        change(() -> closed = true);
        links.all().forEach(neighbour -> neighbour.link.disconnect(stopping()));
        remotes.all().forEach(Remote::forget);
    }
}
