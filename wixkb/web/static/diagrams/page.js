// The Diagrams page: open a page, see how it is read, correct it, and teach it.
import { post, Refusal, send } from "../api.js";
import { button, byId, choice, confirmed, counted, download, el, fill, muted, toast, whileBusy } from "../dom.js";
import { choosesFiles } from "../files.js";
import { historyKey } from "../history.js";
import { inTurn, withProgress } from "../jobs.js";
import { check, diagramIn, offerModels } from "./checking.js";
import { alterSymbol, nameOf, removeSelected } from "./edits.js";
import { inspector, wireName } from "./inspector.js";
import { showLibrary } from "./library.js";
import { Sheet } from "./sheet.js";
import { Stage } from "./stage.js";
import { HINTS } from "./tools.js";

const FORMATS = {
  "reading.json": "The reading, as JSON", png: "The page with its graph, as PNG", json: "COCO boxes",
  ttl: "Turtle", graphml: "GraphML", dot: "Graphviz DOT",
};
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const stage = new Stage(byId("stage")), toolButtons = [...byId("tools").querySelectorAll("[data-tool]")];

let sheet = null, waiting = [], labels = [], canRead = false;
/** The last lesson, which the next reading waits for. */
let learning = Promise.resolve();

export const hasUnsavedWork = () => Boolean(sheet?.isUnsaved);

export async function show(info) {
  [labels, canRead] = [Object.keys(info.labels), "drawing" in info.settings];
  if (sheet) render("info");
  offerModels(await showLibrary(openReading));
}

async function mayLeave() {
  const note = muted("They have not been taught, kept or downloaded.");
  return !hasUnsavedWork() || confirmed(`Discard your changes to ${sheet.name}?`, "Discard", note);
}

export async function receive(files) {
  if (!await mayLeave()) return;
  waiting = files.map(({ file }) => file).filter(({ name }) => files.length === 1 || !/^\.|\.(json|xml|txt|csv)$/i.test(name));
  await openNext();
}

async function openNext() {
  const file = waiting.shift();
  if (!file) throw new Refusal("There is no picture among those files.");
  if (sheet) render("info");
  if (/\.json$/i.test(file.name)) return showReading(await diagramIn(file));
  const { image, frame } = await withProgress(`Opening ${file.name}`, () => post("page", { file }));
  begin(new Sheet({ name: file.name, file, image, frame }), canRead ? "select" : "box");
  await read();
}

const openReading = async (diagram) => await mayLeave() && showReading(diagram);

function showReading(diagram) {
  const extent = [0, 1].map((axis) => Math.max(1, ...diagram.symbols.map(({ box }) => box[axis] + box[axis + 2])));
  begin(new Sheet({ name: diagram.input, frame: [0, 0, ...diagram.size ?? extent] }), "select");
  sheet.adopt(diagram);
}

function begin(next, tool) {
  sheet = next;
  byId("diagrams-page").classList.add("open");
  sheet.addEventListener("change", ({ detail }) => next === sheet && render(detail));
  sheet.addEventListener("newbox", () => matchMedia("(pointer: fine)").matches && byId("symbol-label").focus({ preventScroll: true }));
  sheet.addEventListener("typed", () => byId("stage").focus({ preventScroll: true }) ?? render());
  stage.show(sheet);
  useTool(tool);
  render();
}

/** Read the page, unless the user has begun to correct it meanwhile. */
async function read() {
  const asked = sheet, before = asked.content;
  const reading = await withProgress(`Reading ${asked.name}`, async () =>
    canRead ? post("read", { file: await asked.picture() }) : null, learning);
  if (!reading || asked !== sheet) return;
  if (asked.content !== before) return toast("Your changes were kept. Press Read to replace them with a reading.");
  asked.adopt(reading);
  useTool(reading.symbols.length ? "select" : "box");
}

function useTool(name) {
  stage.tool = byId("stage").dataset.tool = name;
  for (const each of toolButtons) each.ariaPressed = String(each.dataset.tool === name);
  fill(byId("tool-hint"), HINTS[name]);
}

const isDoubtful = ({ unsure, label }) => unsure || String(label).trim() === "";

/** A form is left as it is during a gesture, which may be the typing in it. */
function render(gesture = null) {
  const { symbols, links, wires } = sheet.content, doubtful = symbols.filter(isDoubtful), hasPicture = sheet.file || sheet.isBlank;
  stage.render();
  fill(byId("sheet-name"), sheet.name);
  const counts = [[symbols, "symbol"], [links, "arrow"], [wires, "wire"]].filter(([all]) => all.length).map(([all, noun]) => counted(all.length, noun));
  fill(byId("sheet-counts"), counts.join(" · ") || (canRead ? "No symbols yet." : "It knows no symbols yet. Box and label every symbol here, then teach the page."));
  fill(byId("next-doubt"), `Check ${doubtful.length} doubtful`).hidden = !doubtful.length;
  fill(byId("next-page"), `Next page (${waiting.length} left)`).hidden = !waiting.length;
  byId("teach-page-button").disabled = !hasPicture || !symbols.length;
  byId("read").disabled = !hasPicture || !canRead;
  byId("pen").hidden = !sheet.isBlank;
  byId("sheet-undo").disabled = !sheet.history.canUndo;
  byId("sheet-redo").disabled = !sheet.history.canRedo;
  if (gesture === null) {
    fill(byId("inspector"), sheet.selection && inspector(sheet, labels)).hidden = !sheet.selection;
    fill(byId("contents"), contents());
  }
  check(sheet);
}

function contents() {
  const { symbols, links, wires } = sheet.content, named = (id) => nameOf(sheet.symbol(id));
  const item = (kind, key, text, isUnsure) => el("li", {}, button(text, () => pick(kind, key), { class: isUnsure ? "item doubtful" : "item" }));
  return [
    symbols.map((each) => item("symbol", each.id, nameOf(each) + (isDoubtful(each) ? "?" : ""), isDoubtful(each))),
    links.map((each, place) => item("link", place, `${named(each.source)} ${each.dashed ? "⇢" : "→"} ${named(each.target)}`)),
    wires.map((each, place) => item("wire", place, `Wire: ${wireName(sheet, each)}`)),
  ];
}

function pick(kind, key) {
  sheet.select({ kind, key });
  if (kind === "symbol") stage.reveal(sheet.symbol(key).box);
  byId("stage").focus({ preventScroll: true });
}

function pickNext(symbols) {
  const next = symbols[(symbols.findIndex(({ id }) => id === sheet.selection?.key) + 1) % symbols.length];
  if (next) pick("symbol", next.id);
}

/** Return the diagram, once every box has a label. */
function labelled() {
  const bare = sheet.content.symbols.find(({ label }) => String(label).trim() === "");
  if (!bare) return sheet.diagram();
  pick("symbol", bare.id);
  throw new Refusal(`Symbol ${bare.id} has no label. Give it one, or delete it.`);
}

async function teach() {
  const taught = sheet, { content } = taught, diagram = labelled(), file = await taught.picture();
  const lesson = inTurn(`Learning ${taught.name}`, async (job) => {
    await post("learn-page", { file, diagram, job });
    canRead = true;
  });
  learning = Promise.allSettled([lesson]);
  await lesson;
  taught.markSafe(content);
  toast(`Learned ${taught.name}, with ${counted(diagram.symbols.length, "symbol")}.`, { actions: { "Read it again": read } });
}

async function keep() {
  const kept = sheet, { content } = kept, diagram = labelled();
  const { name } = await inTurn(`Keeping ${kept.name}`, () => post("diagrams/keep", { diagram }));
  kept.markSafe(content);
  toast(`Kept it as ${name}.`);
}

async function save() {
  const diagram = labelled(), picture = await sheet.picture();
  const format = choice("Format", Object.entries(FORMATS).filter(([name]) => picture || name !== "png"));
  if (!await confirmed(`Download ${sheet.name}`, "Download", format)) return;
  const blob = format.value === "reading.json"
    ? new Blob([JSON.stringify(diagram)], { type: "application/json" })
    : await (await send("diagrams/save", { diagram, format: format.value, ...(format.value === "png" && { file: picture }) })).blob();
  download(blob, `${sheet.name.replace(/\.\w+$/, "")}${format.value === "png" ? ".graph" : ""}.${format.value}`);
  if (format.value === "reading.json") sheet.markSafe(sheet.content);
}

export function shortcut(event) {
  if (!sheet) return;
  const step = historyKey(event), isOnStage = event.target === byId("stage") && !(event.ctrlKey || event.metaKey || event.altKey);
  const act = step ? () => sheet.step(step) : isOnStage && stageKey(event);
  if (!act) return;
  event.preventDefault();
  act();
}

function stageKey({ key, shiftKey }) {
  const symbol = sheet.selection?.kind === "symbol" && sheet.symbol(sheet.selection.key), direction = DIRECTIONS[key];
  if (direction && !symbol) return () => stage.pan(...direction);
  if (direction) {  // With Shift, the keys alter the size and not the place.
    const step = Math.ceil(Math.max(...sheet.frame.slice(2)) / 400), first = shiftKey ? 2 : 0;
    const box = symbol.box.map((value, at) => value + step * (direction[at - first] ?? 0));
    return () => Math.min(box[2], box[3]) > 0 && alterSymbol(sheet, symbol.id, { box }, `nudging ${symbol.id}`);
  }
  const remove = () => sheet.selection && removeSelected(sheet), tool = toolButtons.find((each) => each.ariaKeyShortcuts === key && !each.hidden);
  return tool ? () => tool.click() : {
    "+": () => stage.zoom(1.4), "=": () => stage.zoom(1.4), "-": () => stage.zoom(1 / 1.4), 0: () => stage.fit(),
    Escape: () => sheet.select(null), Delete: remove, Backspace: remove,
    n: () => pickNext(sheet.content.symbols), Enter: () => byId("symbol-label")?.select(),
  }[key];
}

for (const each of toolButtons) each.addEventListener("click", () => useTool(each.dataset.tool));
for (const [id, act] of Object.entries({
  "zoom-in": () => stage.zoom(1.4), "zoom-out": () => stage.zoom(1 / 1.4), fit: () => stage.fit(),
  "sheet-undo": () => sheet.step("undo"), "sheet-redo": () => sheet.step("redo"),
  "next-doubt": () => pickNext(sheet.content.symbols.filter(isDoubtful)),
  "next-page": async () => await mayLeave() && openNext(),
  "blank-page": async () => await mayLeave() && begin(new Sheet({ name: "drawing.png", isBlank: true }), "pen"),
  "teach-page-button": () => whileBusy(byId("teach-page-button"), teach), read, keep, save,
})) byId(id).addEventListener("click", act);
choosesFiles(byId("open-page"), receive, { multiple: "" });
choosesFiles(byId("photograph"), receive, { accept: "image/*", capture: "environment" });
