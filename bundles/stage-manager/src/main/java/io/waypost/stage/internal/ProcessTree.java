package io.waypost.stage.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The processes below the hub's, looked up when first needed. Each look-up reads the whole process table, so one tree
 * serves all workers in a pass. For one thread.
 */
final class ProcessTree {

    private @Nullable Map<Long, List<ProcessHandle>> children;

    List<ProcessHandle> descendantsOf(long pid) {
        if (children == null) {
            children = ProcessHandle.current()
                    .descendants()
                    .collect(Collectors.groupingBy(
                            process -> process.parent().map(ProcessHandle::pid).orElse(0L)));
        }
        List<ProcessHandle> found = new ArrayList<>(children.getOrDefault(pid, List.of()));
        for (int i = 0; i < found.size(); i++) {
            found.addAll(children.getOrDefault(found.get(i).pid(), List.of()));
        }
        return found;
    }
}
