// Whose messages were refused or dropped, and why.

import { badge, el, heading, show, Table } from "./dom.js";
import { Listing } from "./listing.js";
import { clock, whole, words } from "./text.js";

const KINDS = { refused: "Refused", dropped: "Dropped", shed: "Shed", loginsRefused: "Logins refused" };

const COLUMNS = [
  { title: "Latest", cell: (loss) => clock(loss.time) },
  { title: "Client", cell: (loss) => loss.name },
  { title: "User", cell: (loss) => loss.user },
  {
    title: "What",
    cell: (loss) => badge(`${loss.kind}: ${words(loss.cause)}`, loss.kind === "refused" ? "wary" : "bad"),
  },
  { title: "Count", style: "number", cell: (loss) => whole(loss.count) },
  { title: "Reason", style: "prose", cell: (loss) => loss.reason },
];

function totals(title, counts) {
  const causes = Object.entries(counts).filter(([, count]) => count > 0);
  const lines = causes.map(([cause, count]) => el("li", {}, words(cause), el("b", {}, whole(count))));
  return el(
    "section",
    { class: "card" },
    el("h2", {}, title),
    el("ul", { class: "totals" }, lines.length > 0 ? lines : el("li", {}, "none")),
  );
}

export function losses(refresh) {
  const listing = new Listing("losses", "Name or user", refresh);
  const table = new Table(
    "Losses by client",
    (loss) => JSON.stringify([loss.user, loss.name, loss.kind, loss.cause]),
    COLUMNS,
  );
  const summary = el("div", { class: "tiles" });
  const advice = [
    "No client has lost anything. If a message is missing all the same, ",
    el("a", { href: "#trace" }, "trace it"),
    ".",
  ];
  return {
    nodes: [heading("Losses", listing.searchField), summary, table.node],
    refresh(status) {
      show(summary, status && Object.entries(KINDS).map(([kind, title]) => totals(title, status.losses[kind])));
      return listing.showIn(table, advice);
    },
  };
}
