// The Query page: SPARQL, with the cookbook beside it.
import { get, request } from "./api.js";
import { button, byId, counted, download, el, fill, muted, problem, table } from "./dom.js";

const ROWS_SHOWN = 1000;
const form = byId("query-form"), editor = byId("query-text"), result = byId("query-result");

let prefixes = null;
let latest = null;

export async function show() {
  if (prefixes) return;
  const cookbook = await get("cookbook");
  prefixes = Object.entries(cookbook.prefixes).sort(([, one], [, other]) => other.length - one.length);
  fill(byId("endpoint"), new URL("sparql", location.href).href);
  fill(byId("recipes"), cookbook.recipes.map(({ title, query }) =>
    el("li", {}, button(title, ({ target }) => {
      editor.value = query;
      markRecipe(target);
      run();
      form.scrollIntoView({ block: "nearest" });
    }))));
  editor.value ||= cookbook.recipes.find(({ name }) => name === "labels").query;
}

function markRecipe(chosen) {
  for (const recipe of byId("recipes").querySelectorAll("button")) recipe.ariaCurrent = recipe === chosen ? "true" : null;
}

const ask = (body, accept) => request("sparql", { method: "POST", headers: { Accept: accept }, body });

/** Run the query. A later one takes its place, so nobody has to wait for a runaway. */
async function run() {
  const body = latest = new URLSearchParams({ query: editor.value, infer: byId("infer").checked });
  if (result.hidden) fill(result, muted("Running…")).hidden = false;
  result.ariaBusy = "true";
  const content = await ask(body, "application/sparql-results+json, text/turtle").then((r) => render(r, body)).catch(problem);
  if (body === latest) fill(result, content).ariaBusy = null;
}

async function render(response, body) {
  const heading = (title, ...buttons) => el("div", { class: "heading" }, el("h2", {}, title), el("span", { class: "row" }, buttons));
  const save = (name, work) => button(`Download ${name}`, work, { class: "quiet" });
  const blob = await response.blob(), text = await blob.text();
  if (blob.type.startsWith("text/turtle")) {
    const lines = text.split("\n");
    return [
      heading("Triples", save("Turtle", () => download(blob, "answer.ttl"))),
      el("pre", { class: "scroll", tabindex: 0 }, lines.slice(0, ROWS_SHOWN).join("\n")),
      lines.length > ROWS_SHOWN && muted("This is the start. The download has it all."),
    ];
  }
  const { head, results, boolean } = JSON.parse(text);
  if (!results) return heading(boolean ? "Yes" : "No");
  const rows = results.bindings;
  return [
    heading(counted(rows.length, "row"),
      save("CSV", async () => download(await (await ask(body, "text/csv")).blob(), "answer.csv")),
      save("JSON", () => download(blob, "answer.json"))),
    rows.length > 0 && table(head.vars, rows.slice(0, ROWS_SHOWN).map((row) => head.vars.map((name) => cell(row[name])))),
    rows.length > ROWS_SHOWN && muted(`These are the first ${counted(ROWS_SHOWN, "row")}. The downloads have them all.`),
  ];
}

function cell(term) {
  if (!term?.type) return "";
  const { type, value, datatype } = term;
  if (type === "triple") return `<<( ${[value.subject, value.predicate, value.object].map(cell).join(" ")} )>>`;
  if (type === "bnode") return `_:${value}`;
  if (type === "literal") return /#(double|decimal)$/.test(datatype) ? value.replace(/(\.\d{6})\d+$/, "$1…") : value;
  const [prefix, start] = prefixes.find(([, each]) => value.startsWith(each)) ?? [];
  return start ? `${prefix}:${value.slice(start.length)}` : `<${value}>`;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
editor.addEventListener("input", () => markRecipe(null));
editor.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
