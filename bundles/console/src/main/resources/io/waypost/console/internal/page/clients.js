// Who is connected.

import { badge, code, el, heading, Table } from "./dom.js";
import { Listing } from "./listing.js";
import { bytes, clock, whole } from "./text.js";

const ORDERS = { backlog: "Most backed-up", busiest: "Busiest", losses: "Most losses", oldest: "Oldest" };

const COLUMNS = [
  { title: "Name", cell: (client) => [client.name, el("small", {}, client.address)] },
  { title: "User", cell: (client) => client.user },
  { title: "From", style: "tight", cell: (client) => [client.from, el("small", {}, `since ${clock(client.since)}`)] },
  { title: "Rate", style: "number", cell: (client) => `${whole(client.messagesASecond)}/s` },
  { title: "In", style: "number", cell: (client) => whole(client.counters.messagesReceived) },
  { title: "Out", style: "number", cell: (client) => whole(client.counters.messagesSent) },
  { title: "Waiting", style: "number", cell: (client) => bytes(client.outboxBytes) },
  { title: "Lost", style: "number", cell: (client) => whole(client.lost) },
  {
    title: "State",
    style: "prose",
    cell: (client) => [
      client.listenersBehind > 0 && badge("behind", "bad"),
      client.slowed && badge("slowed", "wary"),
      client.listening && badge("listening", "plain"),
      client.lastError !== "" && el("small", {}, client.lastError),
    ],
  },
];

export function clients(refresh) {
  const listing = new Listing("clients", "Name, user or address", refresh);
  const table = new Table("Clients", (client) => client.address, COLUMNS);
  const options = Object.entries(ORDERS).map(([value, label]) => el("option", { value }, label));
  const order = el("select", { name: "order", change: refresh }, options);
  const advice = ["Nobody is connected. Try ", code("bin/waypost sub '#'"), "."];
  return {
    nodes: [heading("Clients", listing.searchField, el("label", {}, "Order", order)), table.node],
    refresh: () => listing.showIn(table, advice, { order: order.value }),
  };
}
