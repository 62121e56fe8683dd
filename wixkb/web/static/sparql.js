// Running SPARQL, and showing its answer.
import { request } from "./api.js";
import { button, counted, download, el, muted, problem, table } from "./dom.js";
import { saveCsv } from "./prolog.js";

const ROWS_SHOWN = 1000;

export async function sparqlAnswer(editor, infer, prefixes) {
  const headers = { Accept: "application/sparql-results+json, text/turtle" };
  editor.mark("");
  try {
    const response = await request("sparql", { method: "POST", headers, body: new URLSearchParams({ query: editor.text, infer }) });
    return await view(await response.blob(), Object.entries(prefixes).sort(([, one], [, other]) => other.length - one.length));
  } catch (error) {
    editor.mark(error.message);
    return problem(error);
  }
}

async function view(blob, prefixes) {
  const heading = (title, ...buttons) => el("div", { class: "heading" }, el("h2", {}, title), el("span", { class: "row" }, buttons));
  const save = (name, work) => button(`Download ${name}`, work, { class: "quiet" });
  const text = await blob.text();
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
  const rows = results.bindings, cells = (some, write) => some.map((row) => head.vars.map((name) => write(row[name], prefixes)));
  return [
    heading(counted(rows.length, "row"),
      save("CSV", () => saveCsv([head.vars, ...cells(rows, whole)])),
      save("JSON", () => download(blob, "answer.json"))),
    rows.length > 0 && table(head.vars, cells(rows.slice(0, ROWS_SHOWN), short)),
    rows.length > ROWS_SHOWN && muted(`These are the first ${counted(ROWS_SHOWN, "row")}. The downloads have them all.`),
  ];
}

function whole(term, prefixes) {
  if (!term?.type) return "";
  const { type, value } = term;
  if (type === "triple") return `<<( ${[value.subject, value.predicate, value.object].map((part) => short(part, prefixes)).join(" ")} )>>`;
  return type === "bnode" ? `_:${value}` : value;
}

function short(term, prefixes) {
  const text = whole(term, prefixes);
  if (term?.type !== "uri") return /#(double|decimal)$/.test(term?.datatype) ? text.replace(/(\.\d{6})\d+$/, "$1…") : text;
  const [prefix, start] = prefixes.find(([, each]) => text.startsWith(each)) ?? [];
  return start ? `${prefix}:${text.slice(start.length)}` : `<${text}>`;
}
