package io.waypost.wire;

import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;

/**
 * The frames that travel only from one hub to another, beside PUBLISH, SEND, ASK, PUT and their answers. Like those, each
 * starts with an id.
 *
 * <pre>
 * FORWARD = id:varint  flags:u8  name:text  source:text  expected:mark  next:mark  { entry }
 * MISSED  = 0  topic:text  count:i64  [ code:varint  reason:text ]       with an empty topic, which ends a report
 * BARRED  = id:varint  code:varint  reason:text  [ target:text  message ]
 * SPEAKER = 0  user:text  name:text  address:text
 * BOUNCE  = 0  address:text  code:varint  reason:text  [ target:text  message ]
 * VIA     = 0  { hub:text }
 * TRACE   = id:varint  GOING  search:text  topic:text  message
 *         | id:varint  STOPPED or HIDDEN  reason:text
 * </pre>
 */
public final class HubFrames {

    /** Messages that a queue hands on to another. */
    public static final int FORWARD = 44;

    /** Publications that did not arrive. */
    public static final int MISSED = 45;

    /** What a hub on the way has left of a request that it would not pass. */
    public static final int BARRED = 46;

    /** Whose the frames are that follow. */
    public static final int SPEAKER = 47;

    /** The refusal of an addressed message that has no id, for the client at that address. */
    public static final int BOUNCE = 48;

    /** The hubs that the frames which follow have passed. */
    public static final int VIA = 49;

    /** Asks what would become of a publication. A hub on the way that would stop it leaves only its reason. */
    public static final int TRACE = 51;

    /** How far a TRACE has come. One that is hidden has met a link that passes the publication, but no trace. */
    public static final int GOING = 0;

    public static final int STOPPED = 1;
    public static final int HIDDEN = 2;

    /** The count at the end of a report of MISSED, if anything else may be missing too. */
    public static final long UNCOUNTED = -1;

    /** The most hubs that may lie between two. */
    public static final int MOST_HOPS = 255;

    private HubFrames() {}

    /** Writes one topic of a report. */
    public static void missed(ByteWriter out, String topic, long count) {
        int start = Frames.begin(out, MISSED);
        Frames.end(out.writeVarint(Frames.UNCONFIRMED).writeText(topic).writeLong(count), start);
    }

    public static void endMissed(ByteWriter out, boolean counted, WaypostException reason) {
        int start = Frames.begin(out, MISSED);
        Frames.writeFailure(
                out.writeVarint(Frames.UNCONFIRMED).writeText("").writeLong(counted ? 0 : UNCOUNTED), reason);
        Frames.end(out, start);
    }
}
