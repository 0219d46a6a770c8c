package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.client.Gap;
import io.waypost.client.Job;
import io.waypost.client.JobListener;
import io.waypost.client.Taking;
import java.io.IOException;

/** Prints a consumer's messages, and acknowledges each only once it has been written out. */
record JobPrinter(Feed feed, Printer.Form<Job> form) implements JobListener {

    private static final int IN_FLIGHT = 1000;

    /** Output that is slow, or held up by a pager, costs no message its lease. */
    void start(Taking taking) {
        taking.manual(IN_FLIGHT).keepAlive().atMost(feed.count()).consume(this);
    }

    @Override
    public void onJob(Job job) throws InterruptedException {
        feed.put(job.message().size(), new Feed.Item() {

            @Override
            public void print(Printer printer) throws IOException {
                form.print(printer, job);
            }

            @Override
            public void written() {
                job.ack();
            }

            @Override
            public void dropped() {
                job.putBack();
            }
        });
    }

    @Override
    public void onGap(Gap gap) {
        report(gap, feed);
    }

    /** The feed itself tells of a lost connection. */
    static void report(Gap gap, Feed feed) {
        if (gap.last() || gap.code() == ErrorCode.DENIED) {
            feed.end(gap.code().because(gap.reason()));
        } else if (gap.code() != ErrorCode.DISCONNECTED && gap.code() != ErrorCode.SHUTDOWN) {
            feed.remark("Interrupted, with nothing lost. " + gap.reason());
        }
    }
}
