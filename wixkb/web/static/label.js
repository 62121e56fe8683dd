// One label: what it is confused with, its generalisations and examples, and correcting them.
import { get, getExamples, post } from "./api.js";
import {
  button, byId, confirmed, counted, el, fill, listed, muted, paged, percent, problem, svgAddress, table, thumbnail, toast,
} from "./dom.js";
import { inTurn } from "./jobs.js";

const RIVALS_TOLD = 3;

let current;

export const labelAddress = (label) => `#browse/${encodeURIComponent(label)}`;

export function holdings(examples, generalizations, outliers) {
  const held = [[generalizations, "generalisation"], [outliers, "outlier"]].filter(([count]) => count);
  return [[examples, "example"], ...held].map((pair) => counted(...pair).replace(" ", "\u00a0")).join(" · ");
}

export async function showLabel(label) {
  current = label;
  const standing = el("section", { id: "standing", class: "card", hidden: "" });
  const content = await post("pool", { label }).then((pool) => labelPage(label, pool, standing)).catch(problem);
  if (label !== current) return;
  fill(byId("one-label"), el("p", {}, el("a", { href: "#browse" }, "← All labels")), content);
  showStanding(label, standing).catch((error) => fill(standing, problem(error)).removeAttribute("hidden"));
}

async function labelPage(label, { generalizations, outliers, text }, standing) {
  const count = generalizations.flat().length + outliers.length;
  const largestFirst = generalizations.sort((one, other) => other.length - one.length);
  return [
    el("div", { class: "heading" },
      el("div", {}, el("h1", {}, label), muted(holdings(count, generalizations.length, outliers.length))),
      el("div", { class: "row" },
        button("Rename…", () => rename(label)),
        button("Forget label…", () => forgetLabel(label), { class: "danger" }))),
    count > 1 && el("p", {}, text),
    standing,
    generalizations.length > 0 &&
      await paged(largestFirst, 6, "stack", (batch) => Promise.all(batch.map((members) => generalization(members)))),
    outliers.length > 0 && el("section", { class: "card" },
      el("h2", {}, "Outliers"),
      muted("These are kept as they are until a close enough example comes. They count in every answer."),
      await tiles(outliers)),
  ];
}

async function showStanding(label, card) {
  const review = new Map(Object.entries((await get("review")).labels)).get(label);
  if (!review) return;
  const rivals = Object.entries(review.confused_with).sort(([, one], [, other]) => other - one).slice(0, RIVALS_TOLD);
  const likelier = new Map(review.suspects.map((each) => [each.example, each.looks_like]));
  fill(card,
    el("h2", {}, `Left out one at a time, ${review.right} of ${review.tested} are recognised`),
    await Promise.all(rivals.map(([other, count]) => confusion(label, other, count))),
    likelier.size > 0 && [el("h2", {}, "These may be mislabelled"), await tiles([...likelier.keys()], likelier)],
  ).hidden = false;
}

async function confusion(label, other, count) {
  const { shared, differences } = await post("contrast", { label, other });
  const told = differences.map(({ what, share, rival_share: theirs }) =>
    `${what} (${Math.round(100 * share)}% of these, ${Math.round(100 * theirs)}% of those)`);
  return el("p", {}, `${count} ${count === 1 ? "is" : "are"} taken for `, el("a", { href: labelAddress(other) }, other), ". ",
    shared.length > 0 && `Both usually have ${listed(shared.slice(0, 4))}. `,
    told.length ? `They differ in ${told.slice(0, 3).join("; ")}.` : "No one part tells them apart; more examples of both would help.");
}

async function generalization(members) {
  const { svg, text, statements } = await get("generalization", { example: members[0] });
  const details = el("details", {}, el("summary", {}, `The ${counted(statements.length, "statement")} behind this`));
  const rows = () => statements.map(({ probability, statement }) => [percent(probability), el("code", {}, statement)]);
  details.addEventListener("toggle", () => details.append(table(["probability", "statement"], rows())), { once: true });
  return el("section", { class: "card" },
    el("h2", {}, `Generalisation of ${counted(members.length, "example")}`),
    el("p", {}, text),
    el("div", { class: "generalization" },
      svg && el("figure", {}, thumbnail({ picture: svgAddress(svg) }, "What the examples share"), muted("Darker is more usual")),
      await tiles(members)),
    details);
}

function tiles(ids, likelier = new Map()) {
  return paged(ids, 24, "tiles", async (batch) => (await getExamples(batch)).map((example) =>
    button([thumbnail(example, ""), likelier.has(example.id) && `${likelier.get(example.id)}?`],
      () => inspect(example, likelier.get(example.id)), { "aria-label": `Example ${example.source} ${example.id}` })));
}

async function inspect(example, likelier) {
  const content = example.picture ? thumbnail(example, "") : el("pre", { class: "scroll" }, example.facts.join("\n"));
  const note = muted(`From ${example.source}; its id is ${example.id}. Forgetting it erases all that was learned from it.`);
  const field = el("input", { value: likelier ?? example.label, list: "known-labels", maxlength: 1000, "aria-label": "Its label" });
  const relabel = button("Relabel", () => {
    field.closest("dialog").close();
    const to = field.value.trim();
    return change(example.label, `Relabelled it as “${to}”.`, () => post("relabel", { example: example.id, to }));
  });
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    relabel.click();
  });
  if (!await confirmed(`An example of “${example.label}”`, "Forget example", content, el("p", { class: "fields" }, field, relabel), note)) return;
  await change(example.label, "Forgot 1 example.", () => post("forget", { example: example.id }));
}

const countOf = async (label) => (await post("count", { label })).examples;

/** Make a change, say that it is made, and leave the page of a label that is gone. */
function change(label, news, work, next = "#browse") {
  return inTurn(`Changing “${label}”`, async () => {
    await work();
    toast(news);
    if (!await countOf(label) && location.hash === labelAddress(label)) location.replace(next);
  });
}

async function forgetLabel(label) {
  const expect = await countOf(label);
  if (!await confirmed(`Forget “${label}”?`, "Forget label", muted(`This erases ${counted(expect, "example")}, and cannot be undone.`))) return;
  await change(label, `Forgot “${label}”.`, () => post("forget", { label, expect }));
}

async function rename(label) {
  const field = el("input", { value: label, required: "", maxlength: 1000, "aria-label": "New name" });
  field.select();
  if (!await confirmed(`Rename “${label}”`, "Rename", field) || field.value.trim() === label) return;
  const to = field.value.trim(), [own, expect] = await Promise.all([label, to].map(countOf));
  const warning = muted(`“${to}” has ${counted(expect, "example")}. The ${own} of “${label}” would join them, for good.`);
  if (expect && !await confirmed(`Merge “${label}” into “${to}”?`, "Merge", warning)) return;
  await change(label, `Renamed “${label}” to “${to}”.`, () => post("rename", { label, to, expect }), labelAddress(to));
}
