// The Browse page: labels, their generalisations, outliers and examples; forgetting; import and export.
import { coalesced, get, getExamples, post, refreshInfo, request } from "./api.js";
import {
  button, byId, confirmed, counted, download, el, fill, muted, paged, percent, problem, svgAddress, table, toast, whileBusy,
} from "./dom.js";

const EXPORTS = {
  trig: "TriG: everything",
  nq: "N-Quads: everything",
  jsonld: "JSON-LD: everything",
  ttl: "Turtle: without named graphs",
  rdf: "RDF/XML: without named graphs",
  krf: "KRF: for Cyc-like systems",
  kif: "KIF: for logic systems",
  pl: "Prolog: facts only, cannot be imported",
};
const collator = new Intl.Collator(undefined, { numeric: true });

let labels = [];
let current;

export const byLabel = (one, other) => collator.compare(one.label, other.label);

export const labelAddress = (label) => `#browse/${encodeURIComponent(label)}`;

export function thumbnail({ picture, source }, alt) {
  return picture ? el("img", { class: "thumbnail", src: picture, alt, title: alt }) : el("span", { class: "thumbnail" }, source);
}

export async function show(info, label) {
  current = label;
  byId("all-labels").hidden = label !== undefined;
  byId("one-label").hidden = label === undefined;
  if (label !== undefined) return showLabel(label);
  fill(byId("one-label"));
  fill(byId("browse-summary"), holdings(info.examples, info.generalizations, info.outliers));
  labels = (await get("labels")).labels.sort(byLabel);
  await showCards();
}

const refresh = async () => show(await refreshInfo(), current);

function holdings(examples, generalizations, outliers) {
  const held = [[generalizations, "generalisation"], [outliers, "outlier"]].filter(([count]) => count);
  return [[examples, "example"], ...held].map((pair) => counted(...pair).replace(" ", "\u00a0")).join(" · ");
}

const showCards = coalesced(async () => {
  const search = byId("label-search").value.trim().toLowerCase();
  const found = labels.filter(({ label }) => label.toLowerCase().includes(search));
  const nothing = labels.length
    ? muted("No label has that in its name.")
    : muted("Nothing has been taught yet. ", el("a", { href: "#draw" }, "Draw something"), ", or import a file.");
  fill(byId("label-cards"), found.length ? await paged(found, 24, "cards", cards) : el("div", { class: "card" }, nothing));
});

async function cards(batch) {
  const examples = await getExamples(batch.flatMap(({ first }) => first));
  return batch.map((each) => el("a", { class: "card", href: labelAddress(each.label) },
    el("div", { class: "strip" }, examples.filter(({ label }) => label === each.label).map((one) => thumbnail(one, ""))),
    el("h2", {}, each.label),
    muted(holdings(each.examples, each.generalizations))));
}

async function showLabel(label) {
  const content = await post("pool", { label }).then((pool) => labelPage(label, pool), problem);
  if (label === current) fill(byId("one-label"), el("p", {}, el("a", { href: "#browse" }, "← All labels")), content);
}

async function labelPage(label, { generalizations, outliers, text }) {
  const count = generalizations.flat().length + outliers.length;
  const largestFirst = generalizations.sort((one, other) => other.length - one.length);
  return [
    el("div", { class: "heading" },
      el("div", {}, el("h1", {}, label), muted(holdings(count, generalizations.length, outliers.length))),
      el("div", { class: "row" },
        button("Rename…", () => rename(label)),
        button("Forget label…", () => forgetLabel(label, count), { class: "danger" }))),
    count > 1 && el("p", {}, text),
    generalizations.length > 0 &&
      await paged(largestFirst, 6, "stack", (batch) => Promise.all(batch.map((members) => generalization(members)))),
    outliers.length > 0 && el("section", { class: "card" },
      el("h2", {}, "Outliers"),
      muted("These are kept as they are until a close enough example comes. They count in every answer."),
      await tiles(outliers, count === 1)),
  ];
}

async function generalization(members) {
  const { svg, text, statements } = await get("generalization", { example: members[0] });
  const details = el("details", {}, el("summary", {}, counted(statements.length, "statement")));
  const rows = () => statements.map(({ probability, statement }) => [percent(probability), el("code", {}, statement)]);
  details.addEventListener("toggle", () => details.append(table(["probability", "statement"], rows())), { once: true });
  return el("section", { class: "card" },
    el("h2", {}, `Generalisation of ${counted(members.length, "example")}`),
    el("p", {}, text),
    el("div", { class: "generalization" },
      svg && el("figure", {}, thumbnail({ picture: svgAddress(svg) }, "What the examples share"), muted("Darker is more usual")),
      await tiles(members, false)),
    details);
}

function tiles(ids, isLast) {
  return paged(ids, 24, "tiles", async (batch) => (await getExamples(batch)).map((example) =>
    button(thumbnail(example, ""), () => inspect(example, isLast), { "aria-label": `Example ${example.source} ${example.id}` })));
}

async function inspect(example, isLast) {
  const content = example.picture ? thumbnail(example, "") : el("pre", { class: "scroll" }, example.facts.join("\n"));
  const note = muted(`From ${example.source}; its id is ${example.id}. Forgetting it erases all that was learned from it.`);
  if (!await confirmed(`An example of “${example.label}”`, "Forget example", content, note)) return;
  await whileBusy(byId("one-label"), () => post("forget", { example: example.id }));
  toast("Forgot 1 example.");
  if (isLast) location.hash = "browse";
  else await refresh();
}

async function forgetLabel(label, count) {
  const warning = muted(`This erases ${counted(count, "example")}, and cannot be undone.`);
  if (!await confirmed(`Forget “${label}”?`, "Forget label", warning)) return;
  await whileBusy(byId("one-label"), () => post("forget", { label }));
  toast(`Forgot “${label}”.`);
  location.hash = "browse";
}

async function rename(label) {
  const field = el("input", { value: label, required: "", maxlength: 1000, "aria-label": "New name" });
  field.select();
  if (!await confirmed(`Rename “${label}”`, "Rename", field, muted("If the name is taken, the two labels become one."))) return;
  const to = field.value.trim();
  await whileBusy(byId("one-label"), () => post("rename", { label, to }));
  location.replace(labelAddress(to));
}

export async function importFiles(files) {
  await whileBusy(byId("browse-page"), async () => {
    const totals = { example: 0, sighting: 0, fact: 0 };
    try {
      for (const file of files) {
        toast(`Importing ${file.name}…`);
        const added = await post("import", { file });
        for (const noun in totals) totals[noun] += added[`${noun}s`];
      }
    } finally {
      await refresh();
    }
    const news = Object.entries(totals).filter(([, count]) => count).map(([noun, count]) => counted(count, noun));
    toast(`Imported ${news.join(", ") || "nothing new"}.`);
  });
}

async function exportAll() {
  const choice = el("select", { "aria-label": "Format" }, Object.entries(EXPORTS).map(([value, text]) => el("option", { value }, text)));
  if (!await confirmed("Export the knowledge base", "Export", choice)) return;
  await whileBusy(byId("browse-page"), async () => {
    const { name } = await get("info"), response = await request(`api/export?format=${choice.value}`);
    download(await response.blob(), `${name.replace(/\.wixkb$/, "")}.${choice.value}`);
  });
}

byId("label-search").addEventListener("input", showCards);
byId("export").addEventListener("click", exportAll);
byId("import").addEventListener("click", () => byId("import-file").click());
byId("import-file").addEventListener("change", ({ target }) => {
  importFiles([...target.files]);
  target.value = "";
});
