// The columns in which messages are shown.

import { code, el } from "./dom.js";
import { attributesOf, bodyOf, clock } from "./text.js";

/** As much of a body as is fetched. */
export const BODY_BYTES = 400;

/** `second` is the column that says where a message is from or what became of it. */
export const messageColumns = (second) => [
  { title: "Time", style: "tight", cell: (message) => el("time", { title: message.time }, clock(message.time)) },
  second,
  { title: "Sender", cell: ({ sender }) => [sender.name, el("small", {}, sender.user)] },
  { title: "Attributes", style: "prose", cell: (message) => code(attributesOf(message)) },
  { title: "Body", style: "prose", cell: (message) => code(bodyOf(message)) },
];
