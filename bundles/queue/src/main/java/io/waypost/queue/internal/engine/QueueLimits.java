package io.waypost.queue.internal.engine;

/**
 * What the operator allows. Any thread may call it.
 *
 * @param maxHeld how many messages all groups together may have in flight or be retrying
 */
public record QueueLimits(
        int maxQueuesPerUser,
        int maxGroupsPerQueue,
        long maxMailboxBytes,
        long definitionBudgetBytes,
        long inMemoryBudgetBytes,
        long cacheBytes,
        int maxHeld,
        ExternalNames external) {}
