// The hubs and their links, as a drawing and as tables.

import { get } from "./api.js";
import { badge, code, el, heading, show, svg, Table } from "./dom.js";
import { bytes, whole } from "./text.js";

/** Past so many hubs a drawing shows nothing that the table does not show better. */
const MOST_DRAWN = 40;

const WIDEST = 860;
const LONGEST_NAME = 18;

const LINK_COLUMNS = [
  { title: "Hub", cell: (link) => link.hub },
  {
    title: "Address",
    cell: (link) => [
      link.address,
      el("small", {}, link.direction === "out" ? "dialled from here" : "dialled from there"),
    ],
  },
  { title: "Cost", style: "number", cell: (link) => whole(link.cost) },
  { title: "Out", style: "number", cell: (link) => `${bytes(link.sentASecond)}/s` },
  { title: "In", style: "number", cell: (link) => `${bytes(link.receivedASecond)}/s` },
  {
    title: "State",
    style: "prose",
    cell: (link) => [badge(link.state, link.state === "up" ? "good" : "bad"), el("small", {}, link.problem)],
  },
];

const ROUTE_COLUMNS = [
  { title: "Hub", cell: (route) => route.hub },
  { title: "Next hop", cell: (route) => route.next },
  { title: "Cost", style: "number", cell: (route) => whole(route.cost) },
  { title: "Clients", style: "number", cell: (route) => whole(route.clients) },
  { title: "Backlog", style: "number", cell: (route) => bytes(route.backlogBytes) },
  { title: "Missed", style: "number", cell: (route) => whole(route.missed) },
  { title: "State", cell: (route) => badge(route.state, route.state === "up" ? "good" : "bad") },
];

/** Depth first from this hub, so that linked hubs tend to be neighbours on the ring. */
function ringOrder({ hub, hubs, links }) {
  const seen = new Set();
  const visit = (name) => {
    if (!seen.has(name)) {
      seen.add(name);
      for (const { from, to } of links.filter((link) => link.from === name || link.to === name)) {
        visit(from === name ? to : from);
      }
    }
  };
  [hub, ...hubs].forEach(visit);
  return [...seen];
}

function drawLink(one, other, cost, traffic) {
  const busy = traffic ? traffic.sentASecond + traffic.receivedASecond : 0;
  // Off the middle, where the chords of a ring cross.
  const x = one.x * 0.55 + other.x * 0.45;
  const y = one.y * 0.55 + other.y * 0.45;
  const ends = { x1: one.x, y1: one.y, x2: other.x, y2: other.y };
  return {
    line: svg("line", { ...ends, class: traffic ? "own" : "", "stroke-width": 1.5 + Math.log10(1 + busy / 100) }),
    label: [
      svg("text", { x, y: traffic ? y - 14 : y }, `cost ${cost}`),
      traffic && svg("text", { x, y: y + 2, class: "traffic" }, `out ${bytes(traffic.sentASecond)}/s`),
      traffic && svg("text", { x, y: y + 17, class: "traffic" }, `in ${bytes(traffic.receivedASecond)}/s`),
    ],
  };
}

function drawHub(name, { x, y, above }, style) {
  const shown = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name;
  return svg(
    "g",
    { class: `hub ${style}` },
    svg("title", {}, name),
    svg("circle", { cx: x, cy: y, r: 11 }),
    svg("text", { x, y: y + (above ? -19 : 30) }, shown),
  );
}

function drawing(topology, links, width) {
  const away = [...new Set([...topology.unreachable, ...links.map((link) => link.hub)])].filter(
    (name) => !topology.hubs.includes(name),
  );
  const names = [...ringOrder(topology), ...away];
  if (names.length > MOST_DRAWN) {
    return el(
      "p",
      { class: "hint" },
      "There are too many hubs to draw here. Try ",
      code("bin/waypost topology --dot"),
      ".",
    );
  }
  const height = names.length === 2 ? 130 : Math.min(640, 260 + 22 * names.length);
  const places = new Map(
    names.map((name, i) => {
      const angle = Math.PI + (2 * Math.PI * i) / names.length;
      const y = height / 2 + (height / 2 - 44) * Math.sin(angle);
      return [name, { x: width / 2 + (width / 2 - 64) * Math.cos(angle), y, above: y < height / 2 - 1 }];
    }),
  );
  const trafficOn = ({ from, to }) =>
    links.find(
      (link) => link.state === "up" && link.hub === (from === topology.hub ? to : to === topology.hub && from),
    );
  const drawn = topology.links.map((link) =>
    drawLink(places.get(link.from), places.get(link.to), link.cost, trafficOn(link)),
  );
  const styleOf = (name) => (name === topology.hub ? "this" : away.includes(name) ? "away" : "");
  return svg(
    "svg",
    { width, height, role: "img", "aria-label": "The hubs and their links, which the tables below list too" },
    drawn.map(({ line }) => line),
    drawn.map(({ label }) => label),
    names.map((name) => drawHub(name, places.get(name), styleOf(name))),
  );
}

export function overlay() {
  const picture = el("div", { class: "card drawing" });
  const linkTable = new Table("Links", (link) => link.key, LINK_COLUMNS);
  const routeTable = new Table("Routes", (route) => route.hub, ROUTE_COLUMNS);
  const tables = el(
    "div",
    { hidden: true },
    el("h2", {}, "Links of this hub"),
    linkTable.node,
    el("h2", {}, "Routes"),
    routeTable.node,
  );
  let before = new Map();

  function withRates(link) {
    const key = `${link.hub} ${link.address}`;
    const time = performance.now() / 1000;
    const old = before.get(key);
    const rate = (name) => Math.max(0, Math.round((link[name] - old?.[name]) / (time - old?.time) || 0));
    return { ...link, key, time, sentASecond: rate("bytesSent"), receivedASecond: rate("bytesReceived") };
  }

  async function refresh() {
    const topology = await get("topology");
    const { routes } = await get("routes");
    const links = (await get("links")).links.map(withRates);
    before = new Map(links.map((link) => [link.key, link]));
    tables.hidden = links.length + routes.length === 0;
    const advice = [
      "This hub is on its own. Link it with another in its shell: ",
      code("waypost:hub-connect ID ADDRESS"),
      ".",
    ];
    show(
      picture,
      tables.hidden
        ? el("p", { class: "hint" }, advice)
        : drawing(topology, links, Math.min(WIDEST, picture.clientWidth - 24)),
    );
    linkTable.show(links, links.length === 0 && "It has none just now.");
    routeTable.show(routes, routes.length === 0 && "No other hub has been reached yet. The links above say why.");
  }

  return { nodes: [heading("Overlay"), picture, tables], refresh };
}
