// Talking to the server.
import { byId, confirmed, counted, el, fill } from "./dom.js";

/** A failure that is the user's to read, not a fault in the page. */
export class Refusal extends Error {}

// The token arrives after the "#", which browsers do not send. It is not kept in a cookie, which other ports can read.
if (location.hash.startsWith("#token=")) {
  localStorage.setItem("token", new URLSearchParams(location.hash.slice(1)).get("token"));
  history.replaceState(null, "", "#draw");
}

let tokenRequest = null;

async function askForToken() {
  const field = el("input", { type: "password", required: "", pattern: "[!-~]+", "aria-label": "Token" });
  const isGiven = await confirmed("This workbench needs its token", "Open", field);
  if (isGiven) localStorage.setItem("token", field.value);
  tokenRequest = null;
  return isGiven;
}

export async function request(path, options = {}) {
  const token = localStorage.getItem("token");
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(path, { ...options, headers }).catch(() => {
    throw new Refusal("The workbench does not answer. Check that `wixkb serve` is still running.");
  });
  if (response.status === 401 && await (tokenRequest ??= askForToken())) return request(path, options);
  if (!response.ok) throw new Refusal((await response.json()).error);
  return response;
}

export async function get(name, parameters = {}) {
  return (await request(`api/${name}?${new URLSearchParams(parameters)}`)).json();
}

/** Send parameters, among which may be a `file` or a picture's `strokes`. */
export async function post(name, { file, ...parameters } = {}) {
  const [query, type, body] = file
    ? [new URLSearchParams({ name: file.name, ...parameters }), "application/octet-stream", file]
    : ["", "application/json", JSON.stringify(parameters)];
  return (await request(`api/${name}?${query}`, { method: "POST", headers: { "Content-Type": type }, body })).json();
}

export async function getExamples(ids) {
  return ids.length ? (await get("examples", ids.map((id) => ["id", id]))).examples : [];
}

/** Fetch the counts, and show them in the header. */
export async function refreshInfo() {
  const info = await get("info");
  document.title = `${info.name} · wixkb`;
  const counts = [counted(Object.keys(info.labels).length, "label"), counted(info.examples, "example")];
  fill(byId("summary"), info.name, el("span", {}, ` · ${counts.join(" · ")}`));
  return info;
}

/** Wrap `work` so that one call runs at a time, and all the calls made meanwhile become one more. */
export function coalesced(work) {
  let isRunning = false, isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      isRunning = false;
    }
  };
}
