// Work that takes a while. Each piece shows how far it is, and changes take turns, so that none is dropped.
import { get } from "./api.js";
import { byId, el, fill } from "./dom.js";

const POLL_MILLISECONDS = 400;

let lastChange = Promise.resolve();

export const isWorking = () => byId("jobs").childElementCount > 0;

/** Show `title` until `work(job)` is done. It starts when `turn` comes. */
export async function withProgress(title, work, turn = null) {
  const job = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const stage = el("span", { class: "muted" }, "Waiting"), bar = el("progress", { "aria-label": title });
  const row = el("li", {}, el("span", {}, title), bar, stage);
  byId("jobs").append(row);
  await turn;
  fill(stage);
  const timer = setInterval(async () => {
    const found = await get("progress", { job }).catch(() => ({}));
    fill(stage, found.stage ?? "");
    if (found.total) bar.value = found.done / found.total;
    else bar.removeAttribute("value");
  }, POLL_MILLISECONDS);
  try {
    return await work(job);
  } finally {
    clearInterval(timer);
    row.remove();
  }
}

/** Do `work` after every change that was asked for before it. Then the page is brought up to date. */
export async function inTurn(title, work) {
  const done = withProgress(title, work, lastChange);
  lastChange = Promise.allSettled([done]).then(() => dispatchEvent(new Event("knowledgechange")));
  return done;
}
