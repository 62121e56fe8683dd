// The Teach page: folders, archives and sheets are shown as wixkb reads them, corrected, and learned all at once.
import { coalesced, post } from "./api.js";
import { button, byId, confirmed, counted, el, fill, listed, muted, onSubmit, paged, problem, thumbnail, toast } from "./dom.js";
import { choosesFiles } from "./files.js";
import { inTurn, withProgress } from "./jobs.js";

const split = byId("split"), preview = byId("preview");

let files = [];
/** `{files, split, items, pages}`. An item has its `label`, and may have a `problem` or be `leftOut`. */
let batch = null;

export const show = () => {};

export const hasUnsavedWork = () => batch !== null;

/** New files join those that are waiting, and the corrections so far stay. */
export function receive(received) {
  location.hash = "teach";
  files = [...new Map([...files, ...received].map((each) => [each.path, each])).values()];
  return read();
}

const read = coalesced(async () => {
  if (!files.length) return;
  const asked = { files, split: split.checked };
  try {
    const found = await withProgress(`Reading ${counted(files.length, "file")}`, (job) => post("preview", { ...asked, job }));
    if (asked.files !== files) return;
    const earlier = new Map(batch && [...batch.items, ...batch.pages].map((item) => [item.source, item]));
    for (const item of [...found.items, ...found.pages]) {
      const { label = item.label, group = item.group, leftOut = false } = earlier.get(item.source) ?? {};
      Object.assign(item, { label, group, leftOut });
    }
    batch = { ...asked, ...found };
    await render();
  } catch (error) {
    files = batch?.files ?? [];
    throw error;
  }
});

const isTaught = (item) => !item.problem && !item.leftOut;

async function render() {
  byId("batch").hidden = batch === null;
  if (!batch) return fill(preview);
  const pages = batch.pages.filter((page) => !page.problem);
  const bad = [...batch.items, ...batch.pages].filter((item) => item.problem), sheet = batch.items.find((item) => item.is_sheet);
  const groups = [...Map.groupBy(batch.items.filter((item) => !item.problem), (item) => item.group)];
  fill(preview,
    sheet && !batch.split && el("p", { class: "card notice" },
      `${sheet.source} seems to hold many drawings. To learn each, tick “Each file is a sheet of many drawings”.`),
    bad.length > 0 && el("section", { class: "card" }, el("h2", {}, `${counted(bad.length, "file")} will be left out`),
      await paged(bad, 5, "stack", (some) => some.map((item) => problem({ message: item.problem })))),
    pages.length > 0 && el("section", { class: "card" }, muted("Press a page to leave it out."),
      await paged(pages, 20, "tiles boxed", (some) => some.map(pageTile))),
    await Promise.all(groups.map(groupCard)));
  showCount();
}

function pageTile(page) {
  const tile = button([thumbnail(page, ""), page.source, muted(listed(Object.entries(page.labels).map(([label, count]) => `${count} ${label}`)))], () => {
    page.leftOut = tile.classList.toggle("left-out");
    showCount();
  }, { class: page.leftOut ? "left-out" : "" });
  return tile;
}

async function groupCard([name, items]) {
  const field = el("input", {
    value: items[0].label, list: "known-labels", maxlength: 1000, placeholder: "label", "aria-label": `Label of ${name}`,
    input: () => {
      for (const item of items) item.label = field.value;
      showCount();
    },
  });
  const isOut = items.every((item) => item.leftOut);
  field.required = !isOut;
  const toggle = button(isOut ? "Put back" : "Leave out", () => {
    for (const item of items) item.leftOut = !isOut;
    return render();
  }, { class: "quiet", "aria-label": `${isOut ? "Put back" : "Leave out"} ${name}` });
  return el("section", { class: "card" },
    el("div", { class: "row wrap group" }, field, muted(name === items[0].label ? "" : `${name} · `, counted(items.length, "example")), toggle),
    await paged(items, 24, "tiles", (some) => some.map((item) =>
      button(thumbnail(item, ""), () => correct(item), { class: item.leftOut ? "left-out" : "", "aria-label": item.source }))));
}

async function correct(item) {
  const field = el("input", { value: item.label, list: "known-labels", maxlength: 1000, "aria-label": "Its label" });
  const out = el("input", { type: "checkbox" });
  out.checked = item.leftOut;
  if (!await confirmed(item.source, "Change", thumbnail(item, ""), field, el("label", { class: "check" }, out, "Leave it out"))) return;
  if (field.value !== item.label) {
    item.group = batch.items.find((other) => other.label === field.value)?.group ?? field.value;
    item.label = field.value;
  }
  item.leftOut = out.checked;
  await render();
}

function showCount() {
  const taught = batch.items.filter(isTaught), labels = new Set(taught.map((item) => item.label.trim()).filter(Boolean));
  const counts = [taught.length > 0 && `${counted(taught.length, "example")} of ${counted(labels.size, "label")}`,
    batch.pages.some(isTaught) && counted(batch.pages.filter(isTaught).length, "boxed page")].filter(Boolean);
  fill(byId("batch-count"), counts.join(", and ") || "Nothing to learn");
}

function clear() {
  [files, batch] = [[], null];
  return render();
}

onSubmit(byId("batch"), async () => {
  const given = batch, labels = given.items.map((item) => isTaught(item) ? item.label.trim() : null);
  const leftOut = given.pages.filter((page) => !isTaught(page)).map(({ source }) => source);
  const { added, repeats, pages } = await inTurn(`Learning from ${counted(given.files.length, "file")}`, (job) =>
    post("learn-files", { files: given.files, split: given.split, labels, left_out: leftOut, job }));
  if (batch === given) await clear();
  const more = `${pages ? `, with ${counted(pages, "boxed page")}` : ""}.${repeats ? ` It already knew ${repeats}.` : ""}`;
  toast(`Learned ${counted(added.length, "example")}${more}`, { actions: { Browse: () => location.assign("#browse") } });
});
byId("discard").addEventListener("click", async () => {
  if (await confirmed("Discard these files and your corrections?", "Discard")) await clear();
});
split.addEventListener("change", read);
choosesFiles(byId("choose-folder"), receive, { webkitdirectory: "" });
choosesFiles(byId("choose-files"), receive, { multiple: "" });
