// The hub's HTTP API, under this tab's login.

const LONGEST_WAIT_MILLIS = 60_000;

/** Hears "ended", with the reason as its detail, when the login no longer holds. */
export const session = new EventTarget();

export const isLoggedIn = () => sessionStorage.getItem("token") !== null;
export const userName = () => sessionStorage.getItem("user") ?? "";

/** Keeps a number's digits where a double would lose some. */
function exactly(_name, value, { source } = {}) {
  return source && Number.isInteger(value) && !Number.isSafeInteger(value) ? JSON.rawJSON(source) : value;
}

async function send(path, options = {}) {
  const token = sessionStorage.getItem("token");
  let response;
  try {
    // With credentials, a refused login would bring up the browser's own dialog.
    response = await fetch(`api/${path}`, {
      credentials: "omit",
      headers: { Authorization: `Bearer ${token}` },
      signal: AbortSignal.timeout(LONGEST_WAIT_MILLIS),
      ...options,
    });
  } catch (cause) {
    throw new Error("The hub does not answer. Is it running?", { cause });
  }
  if (response.ok) {
    return response;
  }
  const { error } = await response.json().catch(() => ({ error: `The hub answered ${response.status}.` }));
  if (response.status === 401 && token !== null && token === sessionStorage.getItem("token")) {
    end(error);
  }
  throw Object.assign(new Error(error), { status: response.status });
}

function end(reason) {
  sessionStorage.removeItem("token");
  session.dispatchEvent(new CustomEvent("ended", { detail: reason }));
}

export async function logIn(user, password) {
  const basic = btoa(String.fromCodePoint(...new TextEncoder().encode(`${user}:${password}`)));
  const response = await send("session", { method: "POST", headers: { Authorization: `Basic ${basic}` } });
  sessionStorage.setItem("token", (await response.json()).token);
  sessionStorage.setItem("user", user);
}

export function logOut() {
  send("session", { method: "DELETE" }).catch(() => {});
  end("");
}

export async function get(path, query = {}) {
  return JSON.parse(await (await send(`${path}?${new URLSearchParams(query)}`)).text(), exactly);
}

/** Takes an object, or its JSON. */
export async function post(path, body) {
  return (await send(path, { method: "POST", body: typeof body === "string" ? body : JSON.stringify(body) })).json();
}

/** Yields each event of a subscription as its name and data. EventSource could send no token. */
export async function* subscribe(query, signal) {
  const response = await send(`subscribe?${new URLSearchParams(query)}`, { signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (rest + chunk.value).split("\n\n");
    rest = events.pop();
    for (const event of events) {
      const [, name, data] = event.match(/^event: (\w+)\ndata: (.*)$/s) ?? [];
      if (name) {
        yield [name, JSON.parse(data, exactly)];
      }
    }
  }
}
