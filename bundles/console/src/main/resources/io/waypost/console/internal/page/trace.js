// What would become of a publication.

import { post, userName } from "./api.js";
import { badge, code, el, field, form, heading, Table } from "./dom.js";

const TONES = { yes: "good", maybe: "wary", no: "bad" };
const ARRIVALS = { yes: "reached", maybe: "unknown", no: "not reached" };

const COLUMNS = [
  { title: "Gets it", style: "tight", cell: (finding) => badge(finding.gets, TONES[finding.gets]) },
  { title: "Receiver", cell: (finding) => [finding.name, el("small", {}, `${finding.kind} of ${finding.user}`)] },
  { title: "Pattern", cell: (finding) => code(finding.pattern) },
  { title: "Filter", style: "prose", cell: (finding) => code(finding.filter) },
  { title: "Why", style: "prose", cell: (finding) => finding.reason },
];

function hubSection({ hub, way, reached, obstacle, findings, notes }) {
  const table = new Table(`Findings on ${hub}`, (_finding, place) => place, COLUMNS);
  table.show(
    findings,
    findings.length === 0 && reached === "yes" && "No subscription or queue matches, or nearly does. ",
    notes.join(" "),
  );
  const route = way.length > 1 ? `By way of ${way.join(" → ")}.` : "Published here.";
  return el(
    "section",
    {},
    el("h2", {}, `Hub ${hub} `, badge(ARRIVALS[reached], TONES[reached])),
    el("p", { class: "hint" }, obstacle || route),
    table.node,
  );
}

/** The attributes go as they were typed, so that no number is rounded. */
function requestOf({ attributes, ...texts }) {
  const typed = attributes.trim() || "{}";
  try {
    JSON.parse(typed);
  } catch (cause) {
    throw new Error(`The attributes must be a JSON object, such as {"celsius": 31.5}. ${cause.message}`, { cause });
  }
  return `{"attributes":${typed},${JSON.stringify(texts).slice(1)}`;
}

export function trace() {
  const advice = "Describe a publication to see who would get it, and why others would not. Nothing is delivered.";
  const result = el("div", { id: "result", "aria-live": "polite" }, el("p", { class: "hint empty" }, advice));

  async function run(values) {
    result.replaceChildren();
    const { user, topic, allowed, rule, summary, receivers, hubs } = await post("trace", requestOf(values));
    const verdict = [
      `${user} ${allowed ? "may" : "may not"} publish to `,
      code(topic),
      ": ",
      rule ? code(rule) : "no rule allows it.",
    ];
    result.replaceChildren(
      el(
        "div",
        { class: `card verdict ${receivers > 0 ? "good" : "bad"}` },
        el("b", {}, summary),
        el("p", {}, verdict),
      ),
      ...hubs.map(hubSection),
    );
  }

  const fields = form(
    run,
    field("User", "user", { required: true, value: userName() }),
    field("Topic", "topic", { required: true, placeholder: "plant/boiler" }),
    field("Attributes", "attributes", { placeholder: '{"celsius": 31.5}' }),
    field("Body", "body"),
    field("Only receivers named", "search"),
    el("button", { class: "primary" }, "Trace"),
  );
  return { nodes: [heading("Trace"), fields, result] };
}
