// Which page shows, and what reaches it from the window: files, shortcuts and failures.
import { coalesced, Refusal, refreshInfo, takeToken } from "./api.js";
import * as browse from "./browse.js";
import * as diagrams from "./diagrams/page.js";
import { byId, toast } from "./dom.js";
import * as draw from "./draw.js";
import * as facts from "./facts.js";
import { droppedFiles, withPaths } from "./files.js";
import { isWorking } from "./jobs.js";
import * as query from "./query.js";
import * as scenes from "./scenes.js";
import * as teach from "./teach.js";

/** Each has `show(info, argument)`. It may have `receive(files)`, `shortcut(event)` and `hasUnsavedWork()`. */
const pages = new Map(Object.entries({ draw, diagrams, teach, browse, facts, query, scenes }));
let page = draw, argument;

const refresh = coalesced(async () => page.show(await refreshInfo(), argument));

/** The address is "#page", or "#page/argument". */
function route() {
  takeToken();
  const [wanted, rest] = location.hash.slice(1).split("/");
  const name = pages.has(wanted) ? wanted : "draw";
  [page, argument] = [pages.get(name), rest && decodeURIComponent(rest)];
  for (const each of pages.keys()) byId(`${each}-page`).hidden = each !== name;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${byId(`${name}-page`).dataset.under ?? name}` ? "page" : null;
  }
  return refresh();
}

async function receive(event, files) {
  event.preventDefault();
  const received = await files;
  if (received.length) await (page.receive ?? browse.receive)(received);
}

addEventListener("hashchange", route);
addEventListener("knowledgechange", refresh);
addEventListener("keydown", (event) => {
  if (!document.querySelector("dialog") && !event.target.matches("input, textarea, select")) page.shortcut?.(event);
});
addEventListener("paste", (event) => event.clipboardData.files.length && receive(event, withPaths(event.clipboardData.files)));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => event.dataTransfer.types.includes("Files") && receive(event, droppedFiles(event.dataTransfer)));
// What a double click's first half does may put another control under its second.
addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("a, button:not(.repeats)")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });
addEventListener("beforeunload", (event) => {
  if (isWorking() || [...pages.values()].some((each) => each.hasUnsavedWork?.())) event.preventDefault();
});
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) event.preventDefault();
  toast(event.reason.message, { kind: "failure" });
});
route();
