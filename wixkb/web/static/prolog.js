// Asking Prolog, and showing its answers with their proofs.
import { post, send } from "./api.js";
import { button, counted, download, el, fill, muted, paged, problem } from "./dom.js";

/** Return what to show for a goal and its rules, which are editors. `light` is given the values of an answer. */
export async function answersTo(goal, rules, parameters, light = () => {}) {
  for (const editor of [goal, rules]) editor.mark("");
  const question = { goal: goal.text, rules: rules.text, ...parameters };
  try {
    return await answersView(await post("ask", { ...question, why: true }), light);
  } catch (error) {
    (error.message.startsWith("The rules") ? rules : goal).mark(error.message);
    return problem(error);
  }
}

export async function saveCsv(rows) {
  download(await (await send("csv", { rows })).blob(), "answer.csv");
}

async function answersView({ answers, names, proofs, why_not: whyNot }, light) {
  light(answers.flatMap(Object.values));
  if (!answers.length) return [el("h2", {}, "No answer"), whyNot && tree(whyNot)];
  const variables = [...new Set(answers.flatMap(Object.keys))], named = new Map(Object.entries(names));
  if (!variables.length) return [el("h2", {}, "Yes"), tree(proofs[0])];
  const shown = (value) => named.get(value) ?? value ?? "";
  const row = ([place, answer]) => {
    const details = el("details", { class: "answer" }, el("summary", {}, variables.map((name) =>
      el("span", {}, el("span", { class: "muted" }, `${name} `), shown(answer[name])))));
    details.addEventListener("toggle", () => {
      fill(details, details.firstChild, proofs[place] ? tree(proofs[place]) : muted("Ask about this answer alone for its proof."));
      light(details.open ? Object.values(answer) : answers.flatMap(Object.values));
    });
    return details;
  };
  const rows = () => [variables, ...answers.map((answer) => variables.map((name) => shown(answer[name])))];
  return [
    el("div", { class: "heading" }, el("h2", {}, counted(answers.length, "answer")), button("Download CSV", () => saveCsv(rows()), { class: "quiet" })),
    muted("Open an answer to see why it holds."),
    await paged([...answers.entries()], 100, "answers", (some) => some.map(row)),
  ];
}

function tree(proof) {
  const step = ({ sentence, premises }) => el("li", {}, sentence, premises.length > 0 && el("ul", {}, premises.map(step)));
  return el("ul", { class: "proof" }, step(proof));
}
