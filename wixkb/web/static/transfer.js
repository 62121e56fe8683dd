// Importing and exporting the knowledge base.
import { get, post, request } from "./api.js";
import { byId, choice, confirmed, counted, download, toast } from "./dom.js";
import { choosesFiles } from "./files.js";
import { inTurn } from "./jobs.js";
import { importTable } from "./scene-table.js";
import { receive as teachFiles } from "./teach.js";

const EXPORTS = {
  trig: "TriG: everything",
  nq: "N-Quads: everything",
  jsonld: "JSON-LD: everything",
  ttl: "Turtle: without named graphs",
  rdf: "RDF/XML: without named graphs",
  krf: "KRF: for Cyc-like systems",
  kif: "KIF: for logic systems",
  pl: "Prolog: facts and rules, without examples",
};
const PICTURES = /\/|\.(png|jpe?g|gif|bmp|tiff?|webp|heic|svg|pdf|inkml|zip)$/i;

export async function importFiles(files) {
  if (files.some(({ path }) => PICTURES.test(path))) return teachFiles(files);
  if (files.length === 1 && /\.(csv|tsv|jsonl)$/i.test(files[0].path)) return importTable(files[0].file);
  const added = await inTurn(`Importing ${counted(files.length, "file")}`, (job) => post("import", { files, job })).catch((error) => {
    error.message += " Nothing was imported.";
    throw error;
  });
  const news = ["example", "sighting", "fact"].filter((noun) => added[`${noun}s`]).map((noun) => counted(added[`${noun}s`], noun));
  toast(`Imported ${news.join(", ") || "nothing new"}. ${added.rules ?? ""}`);
}

async function exportAll() {
  const format = choice("Format", Object.entries(EXPORTS));
  if (!await confirmed("Export the knowledge base", "Export", format)) return;
  await inTurn("Exporting", async (job) => {
    const { name } = await get("info"), response = await request(`api/export?format=${format.value}`, { headers: { "Wixkb-Job": job } });
    download(await response.blob(), `${name.replace(/\.wixkb$/, "")}.${format.value}`);
  });
}

byId("export").addEventListener("click", exportAll);
choosesFiles(byId("import"), importFiles, { multiple: "" });
