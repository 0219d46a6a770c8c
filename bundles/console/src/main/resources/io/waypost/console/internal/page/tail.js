// The latest publications, as they happen.

import { subscribe } from "./api.js";
import { button, code, el, field, form, heading, show, Table } from "./dom.js";
import { BODY_BYTES, messageColumns } from "./messages.js";
import { counted, whole } from "./text.js";

/** The hub only counts the rest, so a tail slows no publisher. */
const MESSAGES_A_SECOND = 20;

const ROWS = 100;
const DRAWING_PAUSE_MILLIS = 250;

export function tail() {
  const table = new Table(
    "Publications",
    (message) => message.number,
    messageColumns({ title: "Topic", cell: (message) => code(message.topic) }),
  );
  const state = el("p", { class: "hint", id: "tally" });
  const stop = button("Stop", () => aborter.abort(), { disabled: true });
  let aborter = new AbortController();
  let drawTimer;

  function draw({ messages, seen, skipped, gap, running }) {
    clearTimeout(drawTimer);
    drawTimer = undefined;
    const rest = skipped > 0 ? `, and ${whole(skipped)} more left out to keep to ${MESSAGES_A_SECOND} a second` : "";
    show(state, `${running ? "Listening" : "Stopped"}: ${counted(seen, "message")}${rest}. `, gap);
    table.show(
      messages,
      messages.length === 0 && ["Nothing has come yet. Try ", code("bin/waypost pub hello/world hi"), "."],
    );
    stop.disabled = !running;
  }

  async function follow({ pattern, where }) {
    aborter.abort();
    const own = new AbortController();
    aborter = own;
    const heard = { messages: [], seen: 0, skipped: 0, running: true };
    clearTimeout(drawTimer);
    drawTimer = undefined;
    try {
      for await (const [event, data] of subscribe(
        { pattern, where, rate: MESSAGES_A_SECOND, bodyBytes: BODY_BYTES },
        own.signal,
      )) {
        if (event === "message") {
          heard.messages = [{ ...data, number: ++heard.seen }, ...heard.messages.slice(0, ROWS - 1)];
        } else if (event === "skipped") {
          heard.skipped += data.count;
        } else if (event === "gap") {
          heard.gap = `Some are missing. ${data.error}`;
        }
        drawTimer ??= setTimeout(() => draw(heard), DRAWING_PAUSE_MILLIS);
      }
      throw new Error("The hub has ended the stream.");
    } catch (failure) {
      if (!own.signal.aborted) {
        throw failure;
      }
    } finally {
      if (aborter === own) {
        draw({ ...heard, running: false });
      }
    }
  }

  const fields = form(
    follow,
    field("Topics", "pattern", { required: true, value: "#" }),
    field("Filter", "where", { placeholder: "celsius > 30" }),
    el("button", { class: "primary" }, "Listen"),
    stop,
  );
  table.show([], "Choose the topics, add a filter if you like, and listen. The latest messages come first.");
  return { nodes: [heading("Tail"), fields, state, table.node], close: () => aborter.abort() };
}
