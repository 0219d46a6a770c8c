package io.waypost.itests;

import static io.waypost.itests.Sites.awaitUp;
import static io.waypost.itests.Sites.link;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A chain of three hubs for each test, whose northern link the test can cut. */
abstract class ThreeSites {

    @RegisterExtension
    final Sites sites = new Sites();

    TestHub north;
    TestHub hq;
    TestHub south;
    Relay northern;

    @BeforeEach
    void linkThree() throws IOException {
        north = sites.start("north");
        hq = sites.start("hq");
        south = sites.start("south");
        northern = sites.linkByRelay(north, hq);
        link(south, hq);
        awaitUp(north, south);
    }
}
