// Talking to the server.
import { byId, confirmed, counted, el, fill, toast } from "./dom.js";

/** A failure that is the user's to read, not a fault in the page. */
export class Refusal extends Error {}

// The token arrives after the "#", which browsers do not send. It is not kept in a cookie, which other ports can read.
export function takeToken() {
  if (!location.hash.startsWith("#token=")) return;
  localStorage.setItem("token", new URLSearchParams(location.hash.slice(1)).get("token"));
  history.replaceState(null, "", "#draw");
}

let tokenRequest = null;

async function askForToken() {
  const field = el("input", { type: "password", required: "", pattern: "[!-~]+", "aria-label": "Token" });
  const note = el("p", {}, "Paste the address that the workbench printed when it started, or just its token.");
  const isGiven = await confirmed("This workbench needs its token", "Open", note, field);
  const inAddress = field.value.match(/#token=(.*)/)?.[1];
  if (isGiven) localStorage.setItem("token", inAddress ? decodeURIComponent(inAddress) : field.value);
  tokenRequest = null;
  return isGiven;
}

/** Keep what went wrong, and leave out the advice that is about commands and their options. */
function forThePage(message) {
  const [first, ...advice] = message.split(/(?<=[.?]) (?=[A-Z`])/);
  return [first, ...advice.filter((sentence) => !/`wixkb|(^|\s)--[a-z]/.test(sentence))].join(" ");
}

export async function request(path, options = {}) {
  const token = localStorage.getItem("token");
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(path, { ...options, headers }).catch(() => {
    throw new Refusal("The workbench does not answer. Check that it is still running, and try again.");
  });
  if (response.status === 401) {
    tokenRequest ??= askForToken();
    if (await tokenRequest) return request(path, options);
  }
  if (!response.ok) throw new Refusal(forThePage((await response.json()).error));
  for (const warning of JSON.parse(decodeURIComponent(response.headers.get("Wixkb-Warnings") ?? "[]"))) {
    toast(forThePage(warning), { kind: "warning" });
  }
  return response;
}

export async function get(name, parameters = {}) {
  return (await request(`api/${name}?${new URLSearchParams(parameters)}`)).json();
}

/** Send parameters, among which may be a `file`, some `files` as `{file, path}`, and the `job` to report to. */
export function send(name, { file, files = file && [{ file, path: file.name }], job = "", ...parameters } = {}) {
  const headers = { "Wixkb-Job": job, ...(!files && { "Content-Type": "application/json" }) };
  const body = files ? formOf(files, { name: files[0].path, ...parameters }) : JSON.stringify(parameters);
  return request(`api/${name}`, { method: "POST", headers, body }).catch((error) => {
    error.message = error.message.replace(/^(picture: |(?=[a-z]+ ))/, () => file ? `${file.name}: ` : "");
    throw error;
  });
}

export const post = async (name, parameters) => (await send(name, parameters)).json();

function formOf(files, parameters) {
  const form = new FormData();
  for (const [name, value] of Object.entries(parameters)) {
    if (value !== undefined) form.append(name, typeof value === "string" ? value : JSON.stringify(value));
  }
  for (const { file, path } of files) {
    form.append("path", path);
    form.append("file", file, "file");
  }
  return form;
}

export async function getExamples(ids) {
  return ids.length ? (await get("examples", ids.map((id) => ["id", id]))).examples : [];
}

/** Fetch the counts, show them in the header, and offer the labels to every field that takes one. */
export async function refreshInfo() {
  const info = await get("info"), labels = Object.keys(info.labels);
  document.title = `${info.name} · wixkb`;
  fill(byId("summary"), info.name, el("span", {}, ` · ${counted(labels.length, "label")} · ${counted(info.examples, "example")}`));
  fill(byId("known-labels"), labels.map((value) => el("option", { value })));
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
        await work().catch((error) => {
          if (!isWanted) throw error;  // Otherwise it was about something that has changed since.
        });
      }
    } finally {
      isRunning = false;
    }
  };
}
