// The Query page: SPARQL or Prolog, with recipes beside it.
import { get } from "./api.js";
import { button, byId, el, fill, muted, remembered } from "./dom.js";
import { Editor } from "./editor.js";
import { answersTo } from "./prolog.js";
import { sparqlAnswer } from "./sparql.js";

const GOALS = [
  { title: "What is an instance of what?", query: "(isa ?thing ?collection)" },
  { title: "Which kinds are kinds of others?", query: "(genls ?kind ?wider)" },
  { title: "Which arrows do the kept diagrams have?", query: "(arrowTo ?from ?to)" },
  { title: "How many members has each collection?", query: "setof(X, isa(X, Collection), _All), length(_All, Count)" },
];
const form = byId("query-form"), result = byId("query-result"), language = remembered(byId("language"));
const editors = { sparql: new Editor(byId("query-text")), prolog: new Editor(byId("goal-text")) };
const rules = new Editor(byId("goal-rules"));

let cookbook = null, latest = null;

export async function show() {
  if (cookbook) return;
  cookbook = await get("cookbook");
  fill(byId("endpoint"), new URL("sparql", location.href).href);
  editors.sparql.text ||= cookbook.recipes.find(({ name }) => name === "labels").query;
  showLanguage();
}

/** What the user had typed when a recipe took its place. */
const ownQueries = () => JSON.parse(sessionStorage.getItem(`own-${language.value}`) ?? "[]");

function showLanguage() {
  for (const part of byId("query-page").querySelectorAll("[data-language]")) part.hidden = part.dataset.language !== language.value;
  const own = ownQueries().map((query) => ({ query, title: `Yours: ${query.replace(/\s+/g, " ").slice(0, 60)}` }));
  const recipes = [...own, ...language.value === "sparql" ? cookbook.recipes : GOALS], editor = editors[language.value];
  fill(byId("recipes"), recipes.map(({ title, query }) => el("li", {}, button(title, () => {
    if (editor.text.trim() && !recipes.some((each) => each.query === editor.text)) {
      sessionStorage.setItem(`own-${language.value}`, JSON.stringify([editor.text, ...ownQueries()]));
    }
    editor.text = query;
    showLanguage();
    form.scrollIntoView({ block: "nearest" });
    return run();
  }, query === editor.text ? { "aria-current": "true" } : {}))));
}

/** Run the query. A later one takes its place, so nobody has to wait for a runaway. */
async function run() {
  if (result.hidden) fill(result, muted("Running…")).hidden = false;
  result.ariaBusy = "true";
  const running = language.value === "sparql"
    ? sparqlAnswer(editors.sparql, byId("infer").checked, cookbook.prefixes)
    : answersTo(editors.prolog, rules, { microtheory: byId("goal-microtheory").value.trim() });
  latest = running;
  const content = await running;
  if (running === latest) fill(result, content).ariaBusy = null;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  return run();
});
form.addEventListener("input", () => byId("recipes").querySelector("[aria-current]")?.removeAttribute("aria-current"));
language.addEventListener("change", () => {
  [latest, result.hidden] = [null, true];
  showLanguage();
});
