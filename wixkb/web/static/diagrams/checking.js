// Checking a sheet: against a model diagram, and by asking Prolog. What they speak of lights up on the page.
import { coalesced, post, Refusal } from "../api.js";
import { button, byId, confirmed, counted, el, fill, muted, onSubmit, problem, svgAddress } from "../dom.js";
import { Editor } from "../editor.js";
import { choosesFiles } from "../files.js";
import { withProgress } from "../jobs.js";
import { answersTo } from "../prolog.js";

const QUESTIONS = {
  "Which are in series?": ["(inSeries ?a ?b)", `(<== (inSeries ?a ?b)
  (onWire ?a ?w) (onWire ?b ?w) (different ?a ?b)
  (not (and (onWire ?c ?w) (different ?c ?a) (different ?c ?b))))`],
  "Which are in parallel?": ["(inParallel ?a ?b)", `(<== (inParallel ?a ?b)
  (onWire ?a ?v) (onWire ?b ?v) (onWire ?a ?w) (onWire ?b ?w)
  (different ?a ?b) (different ?v ?w))`],
  "Where do the arrows start?": ["(start ?step)", "(<== (start ?x) (arrowTo ?x ?next) (not (arrowTo ?before ?x)))"],
  "Which steps are in a loop?": ["(leadsTo ?step ?step)", `(<== (leadsTo ?a ?b) (arrowTo ?a ?b))
(<== (leadsTo ?a ?c) (leadsTo ?a ?b) (arrowTo ?b ?c))`],
};
const goal = new Editor(byId("page-goal")), rules = new Editor(byId("page-rules")), chooser = byId("model");

let sheet = null, kept = [], opened = [], model = null, compared = null;

export function check(current) {
  if (current !== sheet) fill(byId("page-answers"));
  sheet = current;
  if (compared !== sheet.content) compare();
}

export function offerModels(diagrams = kept) {
  kept = diagrams;
  const models = [...opened, ...kept];
  fill(chooser, el("option", { value: "" }, models.length ? "Choose a model…" : "Keep or open a model first"),
    models.map((each, place) => el("option", { value: place }, each.input)));
  chooser.value = String(models.findIndex((each) => each.input === model?.input)).replace("-1", "");
}

const compare = coalesced(async () => {
  compared = sheet.content;
  fill(byId("comparison"), model && await post("compare", { model, attempt: sheet.diagram() }).then(comparisonView, problem));
});

function comparisonView({ differences, svg }) {
  const picture = () => el("img", { class: "side-by-side", src: svgAddress(svg), alt: "The model beside this page" });
  return [
    el("h3", {}, differences.length ? counted(differences.length, "difference") : "No difference"),
    el("ol", { class: "differences" }, differences.map(({ text, attempt }) => el("li", {}, button(text, () => sheet.light(attempt), { class: "item" })))),
    differences.length > 0 && muted("Press one to light up its symbols on this page."),
    button("See them side by side", () => confirmed(`${model.input}, and ${sheet.name}`, null, el("div", { class: "wide scroll" }, picture()))),
  ];
}

/** Return the diagram in a file: a picture to read, or a reading that was downloaded. */
export async function diagramIn(file) {
  if (!/\.json$/i.test(file.name)) return withProgress(`Reading ${file.name}`, () => post("read", { file }));
  const text = await file.text();
  try {
    return await post("diagrams/check", { diagram: JSON.parse(text) });
  } catch (error) {
    throw new Refusal(`${file.name} is not a reading that was downloaded from here. ${error instanceof Refusal ? error.message : ""}`);
  }
}

chooser.addEventListener("change", () => {
  model = chooser.value ? [...opened, ...kept][chooser.value] : null;
  return compare();
});
choosesFiles(byId("open-model"), async ([{ file }]) => {
  model = await diagramIn(file);
  opened = [model, ...opened];
  offerModels();
  await compare();
});

fill(byId("page-questions"), Object.entries(QUESTIONS).map(([title, [question, needed]]) => button(title, () => {
  const isOwn = goal.text.trim() && !Object.values(QUESTIONS).some(([each]) => goal.text.endsWith(each));
  goal.text = isOwn ? `${goal.text.replace(/^(?!; )/gm, "; ")}\n${question}` : goal.text.replace(/[^\n]*$/, question);
  if (!rules.text.includes(needed)) rules.text = `${rules.text}\n${needed}`.trim();
  byId("page-ask").requestSubmit();
}, { class: "chip" })));

onSubmit(byId("page-ask"), async () => {
  const asked = sheet, light = (values) => asked.light(values.map((value) => value.match(/^symbol-(.+)/)?.[1]).filter(Boolean));
  const content = await answersTo(goal, rules, { diagram: asked.diagram() }, light);
  if (asked === sheet) fill(byId("page-answers"), content);
});
