// The Scenes page: from words or a page of drawings to a scene, and back to what each of them means.
import { coalesced, get, post } from "./api.js";
import {
  button, byId, confirmed, counted, el, fill, listed, muted, onSubmit, paged, percent, problem, rankedRow, remembered, toast, whileBusy,
} from "./dom.js";
import { choosesFiles } from "./files.js";
import { inTurn } from "./jobs.js";
import { Pad } from "./pad.js";
import { sceneGraph } from "./scene-graph.js";
import { importTable } from "./scene-table.js";

const words = remembered(byId("scene-words")), result = byId("scene-result"), graph = byId("scene-graph");

let known = [];
/** With both words and a drawing, the one that changed last is answered. The other stays where it is. */
let isAboutWords = true;

const ask = coalesced(async () => {
  const { edition } = pad, text = words.value.trim(), picture = text && isAboutWords ? null : pad.picture;
  const isAsked = known.length > 0 && Boolean(picture || text);
  const found = isAsked && await (picture ? post("scenes/see", picture) : post("scenes/identify", { text })).catch((error) => error);
  if (edition !== pad.edition) return;
  result.hidden = !isAsked;
  graph.hidden = !found.links?.length;
  if (!isAsked) return;
  if (found instanceof Error) return fill(result, problem(found));
  fill(result, verdict(found), text && pad.picture ? muted(`This is about the ${picture ? "drawing" : "words"} alone.`) : null);
  pad.mark((found.objects ?? []).map(({ box, label, unsure }) => [box, unsure ? `${label}?` : String(label)]), found.size);
  if (!graph.hidden) {
    fill(graph, sceneGraph(found, graph.clientWidth - 2 * parseFloat(getComputedStyle(graph).paddingLeft)),
      el("figcaption", { class: "muted" }, "The more a word belongs to one scene, the thicker its line."));
  }
});

const pad = new Pad(byId("scene-pad"), "Or draw several things, a little apart", () => {
  isAboutWords = false;
  if (!pad.isDrawing) ask();
});

export const shortcut = (event) => pad.shortcut(event);

export function receive([{ file }]) {
  if (/\.(csv|tsv|jsonl?|txt)$/i.test(file.name)) return importTable(file);
  pad.picture = { file };
}

export async function show() {
  known = (await get("scenes")).scenes;
  byId("scenes-welcome").hidden = known.length > 0;
  byId("scene-list").hidden = !known.length;
  fill(byId("scene-count"), counted(known.length, "scene"));
  await Promise.all([showList(), ask()]);
}

const showList = coalesced(async () => {
  const search = byId("scene-search").value.trim().toLowerCase();
  const found = known.filter(({ scene, categories }) => [scene, ...categories].some((name) => name.toLowerCase().includes(search)));
  const chips = (batch) => batch.map((each) => button(each.scene, () => inspect(each), { class: "chip" }));
  fill(byId("scene-chips"), found.length ? await paged(found, 60, "row wrap", chips) : muted("No scene or category has that in its name."));
});

function verdict({ scenes, senses = {}, objects = [], question, unsure, none_of_these: none, unknown_words: unknown, denied_words: denied = [] }) {
  const strong = (text) => el("strong", {}, String(text));
  return [
    el("h1", {}, scenes.length ? `${unsure ? "Not sure. Nearest is" : "Suggests"} “${scenes[0].scene}”` : "No scene comes to mind"),
    scenes.length > 0 && el("ol", { class: "ranking" }, scenes.slice(0, 5).map(({ scene, score }) => rankedRow(scene, score))),
    scenes.length > 0 && none > 0.2 && muted(`None of these: ${percent(none)}.`),
    Object.entries(senses).slice(0, 6).map(([word, weighed]) => {
      const [{ sense, gloss, probability, settled }] = weighed;
      return settled
        ? el("p", {}, `Here “${word}” means `, strong(sense), ` (${percent(probability)})`, gloss ? `: ${gloss}.` : ".")
        : el("p", {}, `These words do not settle “${word}”: ${weighed.slice(0, 4).map((each) => each.sense).join(", or ")}.`);
    }),
    objects.filter((seen) => seen.label !== seen.label_alone).map(({ label, label_alone: alone }) =>
      el("p", {}, `Alone, one drawing looks like “${alone}”; in this scene it is `, strong(label), ".")),
    question && scenes[0].score < 0.9 ? muted(`It would help to know whether “${question.word}” is there too.`) : null,
    denied.length > 0 && muted(`Said not to be there: ${listed(denied)}.`),
    unknown.length > 0 && muted(`In no scene: ${listed(unknown)}.`),
  ];
}

async function inspect({ scene, sightings }) {
  const { links } = await post("scenes/words", { scene });
  const note = muted(`From ${counted(sightings, "sighting")}; the most telling words come first.`);
  const list = el("p", { class: "scroll" }, links.map(({ word }) => word).join(", "));
  if (!await confirmed(scene, "Forget scene", list, note)) return;
  await inTurn(`Forgetting “${scene}”`, () => post("scenes/forget", { scene }));
  toast(`Forgot “${scene}”.`);
}

words.addEventListener("input", () => {
  isAboutWords = true;
  ask();
});
byId("scene-search").addEventListener("input", showList);
onSubmit(byId("scene-ask"), ask);
onSubmit(byId("scene-teach"), async () => {
  const scene = byId("scene-name").value.trim(), things = byId("scene-things").value;
  await inTurn(`Learning “${scene}”`, () => post("scenes/learn", { scene, words: things }));
  if (byId("scene-things").value === things) byId("scene-teach").reset();
  toast(`Learned a sighting of “${scene}”.`);
});
byId("everyday").addEventListener("click", () =>
  whileBusy(byId("scenes-welcome"), () => inTurn("Learning everyday scenes", () => post("scenes/learn-everyday"))));
choosesFiles(byId("import-table"), ([{ file }]) => importTable(file));
