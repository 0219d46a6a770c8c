// Who is subscribed to what.

import { badge, code, el, heading, Table } from "./dom.js";
import { Listing } from "./listing.js";
import { whole } from "./text.js";

const COLUMNS = [
  { title: "Client", cell: (each) => [each.name, el("small", {}, each.address)] },
  { title: "User", cell: (each) => each.user },
  { title: "Pattern", cell: (each) => code(each.pattern) },
  { title: "Filter", style: "prose", cell: (each) => code(each.filter) },
  { title: "State", cell: (each) => each.suspended && badge(`suspended, ${whole(each.skipped)} skipped`, "wary") },
];

export function subscriptions(refresh) {
  const listing = new Listing("subscriptions", "Client, user or pattern", refresh);
  const table = new Table("Subscriptions", (_each, place) => place, COLUMNS);
  const advice = ["Nobody is subscribed. Try ", code("bin/waypost sub 'hello/#'"), "."];
  return {
    nodes: [heading("Subscriptions", listing.searchField), table.node],
    refresh: () => listing.showIn(table, advice),
  };
}
