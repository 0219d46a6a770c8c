package io.waypost.overlay.internal.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.time.Ticker;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a neighbour's false or excessive adverts can and cannot do. */
class RouteTableTest {

    private static final Node SOUTH = new Node("south", 1);

    private final RouteTable<String> table = new RouteTable<>(new Node("hq", 1));

    @BeforeEach
    void linkTwo() {
        table.link("honest", 1);
        table.link("faulty", 1);
    }

    private void tick(int count) {
        for (int i = 0; i < count; i++) {
            table.tick();
            table.settle();
        }
    }

    @Test
    void manyRunsOfOneHubLeaveRoomForOthers() {
        IntStream.range(0, RouteTable.MOST_HUBS)
                .forEach(epoch -> table.hear("faulty", new Advert(new Node("north", epoch), 0, 0, 0)));
        table.hear("honest", new Advert(SOUTH, 0, 0, 0));

        assertThat(table.settle()).hasSize(4);
        assertThat(table.routeTo(SOUTH)).isPresent();
    }

    @Test
    void offersNoMoreThanANeighbourMayTakeAndUsesRoomThatComesFree() {
        IntStream.range(0, RouteTable.MOST_HUBS)
                .forEach(i -> table.hear("faulty", new Advert(new Node("h" + i, 0), 0, 0, 0)));
        table.hear("honest", new Advert(SOUTH, 0, 0, 0));
        table.settle();
        assertThat(table.adverts()).hasSize(RouteTable.MOST_HUBS);
        assertThat(table.isFull()).isTrue();

        table.unlink("faulty");
        tick(2);

        assertThat(table.routeTo(SOUTH)).isPresent();
        assertThat(table.isFull()).isFalse();
    }

    @Test
    void aFalseSequenceBarsTheTrueRouteOnlyForAWhile() {
        table.hear("faulty", new Advert(SOUTH, 1L << 60, 0, 0));
        table.settle();
        table.hear("honest", new Advert(SOUTH, 3, 0, 0));
        table.unlink("faulty");
        tick(10);
        assertThat(table.routeTo(SOUTH)).isEmpty();

        tick(Ticker.ticks(Duration.ofMinutes(1)));

        assertThat(table.routeTo(SOUTH)).map(RouteTable.Route::link).hasValue("honest");
    }
}
