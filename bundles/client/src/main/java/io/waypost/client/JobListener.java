package io.waypost.client;

import org.osgi.annotation.versioning.ConsumerType;

/** Handles the messages of one consumer, one at a time, on a thread that may block. */
@ConsumerType
public interface JobListener {

    /** If it returns, the job is acknowledged, and if it throws, released, unless it has been settled or is {@linkplain Taking#manual manual}. */
    void onJob(Job job) throws Exception;

    /** The consumer was interrupted, which loses nothing. After a {@linkplain Gap#last last} gap nothing more comes. */
    default void onGap(Gap gap) throws Exception {}
}
