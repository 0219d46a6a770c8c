// Logs in, switches between the views, and keeps the one that is showing fresh.

import { get, isLoggedIn, logIn, logOut, session, userName } from "./api.js";
import { clients } from "./clients.js";
import { code, el, field, form, heading, show } from "./dom.js";
import { losses } from "./losses.js";
import { overlay } from "./overlay.js";
import { overview } from "./overview.js";
import { queues } from "./queues.js";
import { record } from "./rates.js";
import { subscriptions } from "./subscriptions.js";
import { tail } from "./tail.js";
import { trace } from "./trace.js";

const PAUSE_MILLIS = 2000;

/** Each makes its `nodes`, and may have a `refresh`, which is given the status if there is one, and a `close`. */
const VIEWS = { overview, clients, losses, subscriptions, queues, overlay, tail, trace };

const main = document.querySelector("main");
const nav = document.querySelector("nav");
const trouble = document.querySelector("#trouble");
const logout = document.querySelector("#logout");

let view;
let timer;
let round = 0;

/** What the rules refuse is asked for only once, or the page itself would fill the list of losses. */
let statusRefusal;

async function fetchStatus() {
  try {
    const status = statusRefusal ? undefined : await get("status");
    if (status) {
      record(status);
      show(document.querySelector("#hub"), status.name);
    }
    return status;
  } catch (failure) {
    if (failure.status !== 403) {
      throw failure;
    }
    statusRefusal = failure;
  }
}

async function refresh() {
  clearTimeout(timer);
  const own = ++round;
  const current = view;
  if (!isLoggedIn() || document.hidden) {
    return;
  }
  const failure = await fetchStatus()
    .then((status) => current.refresh?.(status, statusRefusal))
    .then(
      () => undefined,
      (thrown) => thrown,
    );
  if (own === round && isLoggedIn()) {
    show(trouble, failure?.message);
    if (failure?.status !== 403) {
      timer = setTimeout(refresh, PAUSE_MILLIS);
    }
  }
}

function login(reason) {
  const submit = async ({ user, password }) => {
    await logIn(user.trim(), password);
    statusRefusal = undefined;
    open();
  };
  const fields = form(
    submit,
    field("User", "user", { required: true, autocomplete: "username", value: userName() }),
    field("Password", "password", { required: true, autocomplete: "current-password", type: "password" }),
    el("button", { class: "primary" }, "Log in"),
  );
  const hint = ["The password of ", code("admin"), " is in the hub's ", code("etc/waypost-admin.password"), "."];
  return {
    nodes: el(
      "div",
      { class: "login card" },
      heading("Log in"),
      reason && el("p", {}, reason),
      fields,
      el("p", { class: "hint" }, hint),
    ),
  };
}

function open(reason) {
  const name = Object.hasOwn(VIEWS, location.hash.slice(1)) ? location.hash.slice(1) : "overview";
  view?.close?.();
  view = isLoggedIn() ? VIEWS[name](refresh) : login(reason);
  main.replaceChildren(...[view.nodes].flat());
  show(trouble);
  nav.hidden = !isLoggedIn();
  logout.hidden = !isLoggedIn();
  show(logout, `Log out ${userName()}`);
  for (const link of nav.children) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
  document.title = `${main.querySelector("h1").textContent} · Waypost`;
  main.querySelector(isLoggedIn() ? "h1" : "input").focus({ preventScroll: true });
  refresh();
}

nav.append(...Object.keys(VIEWS).map((name) => el("a", { href: `#${name}` }, name[0].toUpperCase() + name.slice(1))));
logout.addEventListener("click", logOut);
session.addEventListener("ended", ({ detail }) => open(detail));
window.addEventListener("hashchange", () => open());
document.addEventListener("visibilitychange", refresh);
open();
