// The form for whatever is selected. All that can be done by dragging can be done here too.
import { post } from "../api.js";
import { button, choice, confirmed, el, muted, percent } from "../dom.js";
import { withProgress } from "../jobs.js";
import { explanationView } from "../why.js";
import { addLink, alterLink, alterSymbol, nameOf, removeSelected, setWire } from "./edits.js";

const LABELS_OFFERED = 12;

/** `labels` are those that the knowledge base has. */
export function inspector(sheet, labels) {
  const { kind, key } = sheet.selection;
  return [
    el("div", { class: "heading" },
      el("h2", {}, { symbol: `Symbol ${key}`, link: "Arrow", wire: "Wire" }[kind]),
      button("Delete", () => removeSelected(sheet), { class: "quiet danger", title: "Delete" })),
    ...{ symbol: symbolForm, link: linkForm, wire: wireForm }[kind](sheet, key, labels),
  ];
}

/** Offer the symbols, and give the chosen one's id to `take`. */
function symbolChoice(sheet, title, chosen, take) {
  const { symbols } = sheet.content, options = symbols.map((symbol, place) => [place, nameOf(symbol)]);
  const place = symbols.findIndex(({ id }) => id === chosen);
  return choice(title, place < 0 ? [[-1, `${title}…`], ...options] : options, place, (value) => take(symbols[value].id));
}

function symbolForm(sheet, id, known) {
  const symbol = sheet.symbol(id);
  const field = (title, name, attributes) => el("label", {}, title, el("input", {
    id: `symbol-${name}`, value: symbol[name] ?? "", maxlength: 1000, autocomplete: "off", autocapitalize: "none", ...attributes,
    input: ({ target }) => alterSymbol(sheet, id, { [name]: target.value }, `typing ${name} ${id}`),
    keydown: ({ key }) => ["Enter", "Escape"].includes(key) && sheet.dispatchEvent(new Event("typed")),
  }));
  const labels = [...new Set([...sheet.content.symbols.map(({ label }) => String(label)), ...known])].filter(Boolean);
  const isAsRead = symbol.confidence < 1 || symbol.unsure;
  return [
    isAsRead && el("div", { class: "row wrap" },
      el("span", { class: symbol.unsure ? "doubtful" : "muted" }, symbol.unsure ? "Not sure of this one" : `Confidence: ${percent(symbol.confidence)}`),
      symbol.unsure && button("It is right", () => alterSymbol(sheet, id, { label: symbol.label }), { class: "quiet" }),
      (sheet.file || sheet.isBlank) && button("Why?", () => explain(sheet, symbol), { class: "quiet" })),
    el("div", { class: "fields" }, field("Label", "label", { list: "known-labels" }), field("Caption", "caption", { placeholder: "such as R1" })),
    el("div", { class: "row wrap" }, labels.slice(0, LABELS_OFFERED).sort().map((label) =>
      button(label, () => alterSymbol(sheet, id, { label }), { class: "chip", "aria-pressed": label === String(symbol.label) }))),
    el("div", { class: "fields" },
      symbolChoice(sheet, "Arrow to", null, (target) => addLink(sheet, id, target)),
      symbolChoice(sheet, "Wire to", null, (other) => setWire(sheet, sheet.content.wires.length, [id, other]))),
  ];
}

async function explain(sheet, { box, label }) {
  const picture = { file: await sheet.picture(), box };
  const explanation = await withProgress("Explaining", () => post("explain", picture));
  await confirmed(`Why “${label}”?`, null, el("div", { class: "wide why" },
    muted("This is about the symbol cut out alone. On the page, its size and surroundings count too."), explanationView(explanation, { picture })));
}

function linkForm(sheet, place) {
  const link = sheet.content.links[place], alter = (fields) => alterLink(sheet, place, fields);
  const dashed = el("input", { type: "checkbox", change: () => alter({ dashed: dashed.checked }) });
  dashed.checked = link.dashed;
  return [
    el("div", { class: "fields" }, [["From", "source"], ["To", "target"]].map(([title, end]) =>
      el("label", {}, title, symbolChoice(sheet, title, link[end], (id) => alter({ [end]: id, path: null }))))),
    el("div", { class: "row" },
      button("Reverse", () => alter({ source: link.target, target: link.source, path: link.path?.toReversed() })),
      el("label", { class: "check" }, dashed, "Dashed")),
  ];
}

function wireForm(sheet, place) {
  const { wires } = sheet.content, joined = wires[place].symbols;
  const others = [...wires.entries()].filter(([at]) => at !== place).map(([at, wire]) => [at, wireName(sheet, wire)]);
  return [
    muted("It joins these. Press one to take it off."),
    el("div", { class: "row wrap" }, joined.map((id) =>
      button(`${nameOf(sheet.symbol(id))} ×`, () => setWire(sheet, place, joined.filter((each) => each !== id)), { class: "chip" }))),
    el("div", { class: "fields" },
      symbolChoice(sheet, "Add a symbol", null, (id) => setWire(sheet, place, [...joined, id])),
      choice("Join with a wire", [["", "Join with a wire…"], ...others], "", (at) => setWire(sheet, place, [...joined, ...wires[at].symbols], Number(at)))),
  ];
}

export const wireName = (sheet, wire) => wire.symbols.map((id) => nameOf(sheet.symbol(id))).join(", ");
