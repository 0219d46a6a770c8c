// The page's building blocks. Every string becomes a text node, and nothing here parses markup.

import { printable } from "./text.js";

const TYPING_PAUSE_MILLIS = 200;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      node.addEventListener(name, value);
    } else if (value !== false && value !== undefined) {
      node.setAttribute(name, value === true ? "" : value);
    }
  }
  node.append(...nodesOf(children));
  return node;
}

function nodesOf(children) {
  return children
    .flat(3)
    .filter((child) => child !== false && child != null)
    .map((child) => (child instanceof Node ? child : printable(String(child))));
}

/** An attribute whose value is a function is a listener for the event of that name. */
export const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const code = (text) => text && el("code", {}, text);
export const badge = (text, tone) => el("span", { class: `badge ${tone}` }, text);
export const button = (label, click, attributes = {}) => el("button", { type: "button", click, ...attributes }, label);
export const heading = (title, ...more) => el("div", { class: "heading" }, el("h1", { tabindex: -1 }, title), more);

/** Leaves a node that would not change alone, so that what is selected or focused in it stays so. */
export function show(node, ...children) {
  const next = fill(node.cloneNode(false), {}, children);
  if (!next.isEqualNode(node)) {
    const focused = [...node.querySelectorAll("button")].indexOf(document.activeElement);
    node.replaceChildren(...next.childNodes);
    node.querySelectorAll("button")[focused]?.focus();
  }
}

export function field(label, name, attributes = {}) {
  const input = el("input", { name, autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes });
  return el("label", {}, label, input);
}

/** Hands `search` the text once typing pauses. */
export function searchField(label, search) {
  let timer;
  const input = ({ target }) => {
    clearTimeout(timer);
    timer = setTimeout(() => search(target.value.trim()), TYPING_PAUSE_MILLIS);
  };
  return field(label, "search", { type: "search", input });
}

/** Hands `submit` the fields' values, and shows what it throws. */
export function form(submit, ...children) {
  const error = el("p", { class: "error", role: "alert" });
  const onSubmit = async (event) => {
    event.preventDefault();
    show(error);
    try {
      await submit(Object.fromEntries(new FormData(event.target)));
    } catch (failure) {
      show(error, failure.message);
    }
  };
  return el("form", { submit: onSubmit }, children, error);
}

/** A table that is refreshed in place. Each column has a `title`, makes its `cell` of a row, and may name a `style`. */
export class Table {
  #columns;
  #keyOf;
  #rows = new Map();
  #body = el("tbody");
  #table;
  #hint = el("p", { class: "hint" });

  constructor(label, keyOf, columns) {
    this.#columns = columns;
    this.#keyOf = keyOf;
    const titles = columns.map(({ title, style }) => el("th", { scope: "col", class: style }, title));
    this.#table = el("table", { "aria-label": label, hidden: true }, el("thead", {}, el("tr", {}, titles)), this.#body);
    this.node = el("div", {}, this.#table, this.#hint);
  }

  /** The hint goes below the rows, or in their place says what to do. */
  show(rows, ...hint) {
    const focused = this.#body.contains(document.activeElement) ? document.activeElement : null;
    this.#rows = new Map(rows.map((row, place) => [this.#keyOf(row, place), this.#rowFor(row, place)]));
    const nodes = [...this.#rows.values()];
    if (nodes.length !== this.#body.children.length || nodes.some((node, i) => node !== this.#body.children[i])) {
      this.#body.replaceChildren(...nodes);
      focused?.focus({ preventScroll: true });
    }
    this.#table.hidden = rows.length === 0;
    this.#hint.classList.toggle("empty", rows.length === 0);
    show(this.#hint, hint);
  }

  #rowFor(row, place) {
    const cells = () => this.#columns.map(({ title, style }) => el("td", { "data-title": title, class: style }));
    const node = this.#rows.get(this.#keyOf(row, place)) ?? el("tr", {}, cells());
    for (const [i, { cell }] of this.#columns.entries()) {
      show(node.cells[i], cell(row) || null);
    }
    return node;
  }
}
