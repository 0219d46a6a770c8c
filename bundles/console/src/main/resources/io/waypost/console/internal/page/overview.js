// The hub's state and rates at a glance.

import { badge, code, el, heading, show } from "./dom.js";
import { samples, sum } from "./rates.js";
import { bytes, clock, duration, short, whole } from "./text.js";
import uPlot from "./uPlot.esm.js";

const HEIGHT = 170;
const SHORTEST_SPAN_SECONDS = 60;
const STEPS = Array.from({ length: 12 }, (_none, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat();
const BYTE_STEPS = Array.from({ length: 40 }, (_none, power) => 2 ** power);

const colour = (name) => () => getComputedStyle(document.body).getPropertyValue(name);

function timeSpan() {
  const now = Date.now() / 1000;
  return [Math.min(samples[0]?.time ?? now, now - SHORTEST_SPAN_SECONDS), now];
}

/** `lines` has the label of each figure of a sample. */
function plot(title, format, lines, steps = STEPS) {
  const legend = el("span", { class: "legend" });
  const canvas = el("div", { role: "img", "aria-label": `${title}, over the last minutes` });
  const axis = { stroke: colour("--faint"), grid: { stroke: colour("--line"), width: 1 }, ticks: { show: false } };
  const chart = new uPlot(
    {
      width: 0,
      height: HEIGHT,
      padding: [10, 26, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { range: timeSpan },
        y: { range: (_chart, _least, most) => [0, Math.max(4, most * 1.1)] },
      },
      axes: [
        { ...axis, size: 28, space: 90, values: (_chart, times) => times.map((time) => clock(time * 1000)) },
        { ...axis, size: 66, incrs: steps, values: (_chart, figures) => figures.map(format) },
      ],
      series: [
        {},
        ...Object.keys(lines).map((_name, i) => ({
          stroke: colour(`--series-${i}`),
          width: 2,
          points: { show: false },
        })),
      ],
    },
    [[]],
    canvas,
  );
  const sizes = new ResizeObserver(() => chart.setSize({ width: canvas.clientWidth, height: HEIGHT }));
  sizes.observe(canvas);

  const draw = () => {
    chart.setData(["time", ...Object.keys(lines)].map((name) => samples.map((sample) => sample[name] ?? null)));
    const latest = (name) => (samples.at(-1)?.[name] === undefined ? "–" : format(Math.round(samples.at(-1)[name])));
    show(
      legend,
      Object.entries(lines).map(([name, label], i) =>
        el("span", { class: `series-${i}` }, `${label} `, el("b", {}, latest(name))),
      ),
    );
  };
  const close = () => {
    sizes.disconnect();
    chart.destroy();
  };
  return { node: el("section", { class: "card plot" }, el("h2", {}, title), legend, canvas), draw, close };
}

const tile = (view, label, figure) => el("a", { class: "card tile", href: `#${view}` }, el("b", {}, figure), label);

export function overview() {
  const state = el("span", { class: "state" });
  const notices = el("div");
  const tiles = [
    ["clients", "Clients", (status) => status.clients],
    ["subscriptions", "Subscriptions", (status) => status.parts.broker?.subscriptions],
    ["queues", "Queued messages", (status) => status.parts.queue?.queuedMessages],
    ["overlay", "Other hubs", (status) => status.parts.overlay?.hubsReached],
    ["losses", "Refused or dropped", ({ losses }) => sum(losses.refused) + sum(losses.dropped)],
  ].map(([view, label, figureOf]) => ({ node: tile(view, label, "–"), figureOf }));
  const plots = [
    plot("Messages/s", short, { messagesReceived: "In", messagesSent: "Out" }),
    plot("Bytes/s", bytes, { bytesReceived: "In", bytesSent: "Out" }, BYTE_STEPS),
    plot("Losses/s", short, { refused: "Refused", dropped: "Dropped" }),
    plot("Queued messages", short, { queued: "Waiting" }),
  ];

  function refresh(status, refusal) {
    if (!status) {
      throw refusal;
    }
    const readiness = status.ready
      ? badge("ready", "good")
      : badge(`waiting for ${status.waitingFor.join(", ")}`, "bad");
    show(state, readiness, ` Waypost ${status.version}, up for ${duration(status.uptimeSeconds)}`);
    const lonely = ["Nobody else is connected. To see some traffic, run ", code("bin/waypost demo"), "."];
    show(
      notices,
      status.problems.map((problem) => el("p", { class: "error" }, problem)),
      status.clients === 1 && el("p", { class: "hint empty" }, lonely),
    );
    for (const { node, figureOf } of tiles) {
      show(node.firstChild, whole(figureOf(status) ?? 0));
    }
    for (const each of plots) {
      each.draw();
    }
  }

  return {
    nodes: [
      heading("Overview", state),
      notices,
      el(
        "div",
        { class: "tiles" },
        tiles.map(({ node }) => node),
      ),
      el(
        "div",
        { class: "plots" },
        plots.map(({ node }) => node),
      ),
    ],
    refresh,
    close() {
      for (const each of plots) {
        each.close();
      }
    },
  };
}
