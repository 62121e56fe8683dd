// Which page shows, and what reaches it from the window: files, shortcuts and failures.
import { Refusal, refreshInfo } from "./api.js";
import * as browse from "./browse.js";
import { byId, toast } from "./dom.js";
import * as draw from "./draw.js";
import * as query from "./query.js";
import * as scenes from "./scenes.js";

const pages = new Map(Object.entries({ draw, browse, query, scenes }));
let page = draw;

/** The address is "#page", or "#page/argument". */
async function route() {
  const [wanted, argument] = location.hash.slice(1).split("/");
  const name = pages.has(wanted) ? wanted : "draw";
  page = pages.get(name);
  for (const link of document.querySelectorAll("nav a")) {
    const isCurrent = link.hash === `#${name}`;
    link.ariaCurrent = isCurrent ? "page" : null;
    byId(`${link.hash.slice(1)}-page`).hidden = !isCurrent;
  }
  await page.show(await refreshInfo(), argument && decodeURIComponent(argument));
}

function receive(event, files) {
  if (!files.length) return;
  event.preventDefault();
  if (page.pad) page.pad.picture = { file: files[0] };
  else browse.importFiles([...files]);
}

function shortcut(event) {
  if (!page.pad || document.querySelector("dialog")) return;
  if (event.key === "Escape" && !event.target.matches("input")) page.pad.picture = null;
  else if (event.key === "z" && (event.ctrlKey || event.metaKey) && !event.target.matches("input")) {
    event.preventDefault();
    if (page.pad.picture) page.pad.undoStroke();
    else page.undo?.();
  }
}

addEventListener("hashchange", route);
addEventListener("keydown", shortcut);
addEventListener("paste", (event) => receive(event, event.clipboardData.files));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => receive(event, event.dataTransfer.files));
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) event.preventDefault();
  toast(event.reason.message, { failure: true });
});
route();
