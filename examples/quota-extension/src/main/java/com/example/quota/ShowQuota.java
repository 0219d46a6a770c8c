package com.example.quota;

import io.waypost.message.Message;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** An ordinary Karaf command. */
@Service
@Command(scope = "quota", name = "show", description = "Shows the limit, and how many publications it has refused.")
@SuppressWarnings("NullAway") // Karaf sets the field, and takes null for no result.
public final class ShowQuota implements Action {

    @Reference
    SizeQuota quota;

    @Override
    public Object execute() {
        Message report = quota.report();
        System.out.printf("At most %d bytes; %d refused.%n", report.integer("maxBytes"), report.integer("refused"));
        return null;
    }
}
