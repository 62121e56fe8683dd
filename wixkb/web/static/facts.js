// Facts and rules: seeing, adding and retracting them.
import { coalesced, get, post } from "./api.js";
import { button, byId, counted, el, fill, muted, onSubmit, problem, remembered, table, toast } from "./dom.js";
import { Editor } from "./editor.js";
import { inTurn } from "./jobs.js";

const editor = new Editor(byId("fact-text")), microtheory = remembered(byId("fact-microtheory"));

export const show = coalesced(async () => {
  const { facts, count, microtheories } = await get("facts", { search: byId("fact-search").value.trim() });
  fill(byId("microtheories"), Object.keys(microtheories).map((value) => el("option", { value })));
  const rows = facts.map((each) => [
    el("code", {}, each.fact), each.microtheory,
    button("Retract", () => retract(each), { class: "quiet", "aria-label": `Retract ${each.fact}` }),
  ]);
  fill(byId("fact-list"),
    rows.length ? table(["fact or rule", "microtheory", ""], rows) : muted("There is no such fact or rule."),
    count > facts.length && muted(`These are the first ${facts.length} of ${count.toLocaleString("en")}. Search for the others.`));
});

const add = (text, where) => inTurn("Adding facts", () => post("facts/add", { text, microtheory: where }));

async function retract(stated) {
  await inTurn("Retracting a fact", () => post("facts/retract", stated));
  toast(`Retracted ${stated.fact.slice(0, 80)}.`, { actions: { Undo: () => add(stated.fact, stated.microtheory) } });
}

byId("fact-search").addEventListener("input", show);
onSubmit(byId("fact-form"), async () => {
  const { text } = editor;
  try {
    const { facts, rules } = await add(text, microtheory.value.trim());
    if (editor.text === text) editor.text = "";
    fill(byId("fact-problem"));
    toast(`Added ${facts ? counted(facts, "statement") : "nothing new"}. ${rules}`);
  } catch (error) {
    editor.mark(error.message);
    fill(byId("fact-problem"), problem(error));
  }
});
