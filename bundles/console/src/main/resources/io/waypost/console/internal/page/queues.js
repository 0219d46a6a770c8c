// The queues and mailboxes, and what can be done with a queue.

import { get, post } from "./api.js";
import { badge, button, code, el, field, form, heading, show, Table } from "./dom.js";
import { Listing } from "./listing.js";
import { BODY_BYTES, messageColumns } from "./messages.js";
import { bytes, clock, counted, duration, whole } from "./text.js";

const BROWSED = 50;
const DEAD = "/dead";

const oldest = (queue) =>
  queue.depth > 0 && queue.oldestAgeMillis !== undefined && duration(queue.oldestAgeMillis / 1000);
const number = (title, name) => ({ title, style: "number", cell: (queue) => whole(queue[name]) });

const MAILBOX_COLUMNS = [
  { title: "Mailbox", cell: (mailbox) => mailbox.name },
  number("Depth", "depth"),
  { title: "Size", style: "number", cell: (mailbox) => bytes(mailbox.bytes ?? 0) },
  { title: "Oldest", style: "number", cell: oldest },
  number("Readers", "consumers"),
];

function remark({ deadLetter, due, topic }) {
  if (deadLetter) {
    return `Dead at attempt ${deadLetter.attempts}: ${deadLetter.reason}`;
  }
  return due ? `Due at ${clock(due)}` : code(topic);
}

function state(queue) {
  return [
    queue.paused && badge("paused", "wary"),
    queue.depth > 0 && queue.name.endsWith(DEAD) && badge("dead letters", "bad"),
    queue.depth > 0 && queue.consumers === 0 && !queue.name.endsWith(DEAD) && badge("no consumer", "wary"),
    queue.provider && badge(queue.provider, "plain"),
  ];
}

function browser(queue) {
  const table = new Table(
    `Messages in ${queue}`,
    (_message, place) => place,
    messageColumns({ title: "Remark", style: "prose", cell: remark }),
  );
  const browse = async ({ where }) => {
    const { messages } = await get("browse", { queue, where, count: BROWSED, bodyBytes: BODY_BYTES });
    const none = where
      ? "No message matches that filter."
      : ["The queue is empty. Add a message with ", code("bin/waypost put"), "."];
    table.show(
      messages,
      messages.length === 0 ? none : messages.length === BROWSED && `These are the oldest ${BROWSED}.`,
    );
  };
  const fields = form(browse, field("Filter", "where", { placeholder: "width > 100" }), el("button", {}, "Browse"));
  return [el("h2", { tabindex: -1 }, `Messages in ${queue}`), fields, table.node];
}

export function queues(refresh) {
  const outcome = el("p", { role: "status" });
  const browsing = el("section", { id: "browsing" });

  /** `change` returns a sentence that says what it did. */
  const changing = (change) => async () => {
    const said = await change().catch((failure) => failure);
    outcome.className = said instanceof Error ? "error" : "done";
    show(outcome, said instanceof Error ? said.message : said);
    refresh();
  };
  const pause = ({ name, paused }) =>
    changing(async () => {
      await post(paused ? "resume" : "pause", { queue: name });
      return paused ? `${name} is delivering again.` : `${name} is paused. It still accepts messages.`;
    });
  const replay = ({ name }) =>
    changing(async () => {
      const source = name.slice(0, -DEAD.length);
      if (!confirm(`Move all dead letters back to ${source}?`)) {
        return "";
      }
      return `Replayed ${counted((await post("replay", { queue: name })).count, "message")} to ${source}.`;
    });
  const browse = (name) => () => {
    browsing.replaceChildren(...browser(name));
    browsing.querySelector("form").requestSubmit();
    browsing.firstChild.focus();
  };
  const action = (label, queue, click) => button(label, click, { "aria-label": `${label} ${queue.name}` });

  const listing = new Listing("queues", "Name", refresh);
  const table = new Table("Queues", (queue) => queue.name, [
    {
      title: "Queue",
      cell: (queue) => [queue.name, queue.bindings.map(({ pattern }) => el("small", {}, `keeps ${pattern}`))],
    },
    number("Depth", "depth"),
    number("In flight", "inFlight"),
    number("Delayed", "delayed"),
    { title: "Oldest", style: "number", cell: oldest },
    number("Consumers", "consumers"),
    { title: "State", cell: state },
    {
      title: "Actions",
      style: "actions",
      // Only its gateway may touch a queue whose name starts with $.
      cell: (queue) =>
        !queue.name.startsWith("$") && [
          action("Browse", queue, browse(queue.name)),
          queue.name.endsWith(DEAD)
            ? action("Replay", queue, replay(queue))
            : !queue.provider && action(queue.paused ? "Resume" : "Pause", queue, pause(queue)),
        ],
    },
  ]);
  const mailboxes = new Table("Mailboxes", (mailbox) => mailbox.name, MAILBOX_COLUMNS);

  return {
    nodes: [
      heading("Queues", listing.searchField),
      outcome,
      table.node,
      browsing,
      el("h2", {}, "Mailboxes"),
      mailboxes.node,
    ],
    async refresh() {
      await listing.showIn(table, [
        "There is no queue. The first use makes one: ",
        code("bin/waypost put jobs hello"),
        ".",
      ]);
      await listing.showIn(
        mailboxes,
        ["There is no mail. Try ", code("bin/waypost tell admin hello"), "."],
        {},
        "mailboxes",
      );
    },
  };
}
