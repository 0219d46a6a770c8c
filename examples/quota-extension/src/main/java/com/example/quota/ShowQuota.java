package com.example.quota;

import io.waypost.message.Message;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** An ordinary Karaf command. */
@Service
@Command(scope = "quota", name = "show", description = "Shows the limit, and how many publications it has refused.")
public final class ShowQuota implements Action {

    @Reference
    @SuppressWarnings("NullAway.Init") // Karaf sets it.
    SizeQuota quota;

    @Override
    public Object execute() {
        Message report = quota.report();
        return "At most %d bytes; %d refused.".formatted(report.integer("maxBytes"), report.integer("refused"));
    }
}
