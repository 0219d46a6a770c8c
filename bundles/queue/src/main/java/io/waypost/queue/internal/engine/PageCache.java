package io.waypost.queue.internal.engine;

import java.util.LinkedHashMap;
import java.util.Map;

/** Decides which of all queues' pages stay on the heap: the newest that fit. */
final class PageCache {

    private final Map<Page, Log> pages = new LinkedHashMap<>();
    private long bytes;

    void add(Page page, Log log) {
        pages.put(page, log);
        bytes += page.weight();
    }

    void remove(Page page) {
        if (pages.remove(page) != null) {
            bytes -= page.weight();
        }
        page.evict();
    }

    /** Called between rounds, when the store has every page. */
    void trim(long budget) {
        while (bytes > budget) {
            Map.Entry<Page, Log> oldest = pages.entrySet().iterator().next();
            oldest.getValue().evict(oldest.getKey());
        }
    }
}
