package io.waypost.dispatcher;

import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A part of the hub that reports in its status. The hub is ready once there is a source for each installed bundle's
 * {@code Waypost-Part} header, but for stopped bundles whose header ends in {@code ;optional}.
 * Called off the I/O threads.
 */
@ConsumerType
public interface StatusSource {

    String part();

    /** Attributes to add to the hub's identity, which every client may ask for. They cannot replace the hub's own. */
    default Map<String, Object> identity() {
        return Map.of();
    }

    /** Values that an attribute can hold, by name. */
    default Map<String, Object> figures() {
        return Map.of();
    }

    /** How many messages it has dropped since it started, by cause. The causes are a fixed few, such as {@code disk_full}. */
    default Map<String, Long> dropped() {
        return Map.of();
    }

    /** What the operator should put right, a sentence each. */
    default List<String> problems() {
        return List.of();
    }
}
