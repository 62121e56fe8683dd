// The Scenes page: from words or a page of drawings to a scene, and back to what each of them means.
import { coalesced, get, post, refreshInfo } from "./api.js";
import {
  button, byId, confirmed, counted, el, fill, muted, onSubmit, paged, percent, problem, rankedRow, toast, whileBusy,
} from "./dom.js";
import { Pad } from "./pad.js";
import { sceneGraph } from "./scene-graph.js";

const words = byId("scene-words"), result = byId("scene-result"), graph = byId("scene-graph");

let hasScenes = false;

const ask = coalesced(async () => {
  const { picture, edition } = pad, text = words.value.trim();
  const isAsked = hasScenes && Boolean(picture || text);
  const found = isAsked && await (picture ? post("scenes/see", picture) : post("scenes/identify", { text })).catch((error) => error);
  if (edition !== pad.edition) return;
  byId("scene-list").hidden = isAsked || !hasScenes;
  result.hidden = !isAsked;
  graph.hidden = !found.links?.length;
  if (!isAsked) return;
  if (found instanceof Error) return fill(result, problem(found));
  fill(result, verdict(found));
  pad.mark((found.objects ?? []).map(({ box, label, unsure }) => [box, unsure ? `${label}?` : String(label)]), found.size);
  if (!graph.hidden) {
    fill(graph, sceneGraph(found, graph.clientWidth - 2 * parseFloat(getComputedStyle(graph).paddingLeft)),
      el("figcaption", { class: "muted" }, "The more a word belongs to one scene, the thicker its line."));
  }
});

export const pad = new Pad(byId("scene-pad"), "Or draw several things, a little apart", () => {
  if (pad.picture) words.value = "";
  if (!pad.isDrawing) ask();
});

export async function show(info) {
  hasScenes = info.scenes > 0;
  byId("scenes-welcome").hidden = hasScenes;
  const { scenes } = await get("scenes");
  const chips = (batch) => batch.map((each) => button(each.scene, () => inspect(each), { class: "chip" }));
  fill(byId("scene-list"),
    el("h1", {}, "Name or draw a few things"),
    muted(`It will say which of its ${counted(scenes.length, "scene")} they suggest.`),
    await paged(scenes, 60, "row wrap", chips));
  await ask();
}

const refresh = async () => show(await refreshInfo());

function verdict({ scenes, senses = {}, objects = [], question, unsure, none_of_these: none, unknown_words: unknown, denied_words: denied = [] }) {
  const strong = (text) => el("strong", {}, String(text));
  return [
    el("h1", {}, scenes.length ? `${unsure ? "Not sure. Nearest is" : "Suggests"} “${scenes[0].scene}”` : "No scene comes to mind"),
    scenes.length > 0 && el("ol", { class: "ranking" }, scenes.slice(0, 5).map(({ scene, score }) => rankedRow(scene, score))),
    scenes.length > 0 && none > 0.2 && muted(`None of these: ${percent(none)}.`),
    Object.entries(senses).map(([word, weighed]) => {
      const [{ sense, gloss, probability, settled }] = weighed;
      return settled
        ? el("p", {}, `Here “${word}” means `, strong(sense), ` (${percent(probability)})`, gloss ? `: ${gloss}.` : ".")
        : el("p", {}, `These words do not settle “${word}”: ${weighed.slice(0, 4).map((each) => each.sense).join(", or ")}.`);
    }),
    objects.filter((seen) => seen.label !== seen.label_alone).map(({ label, label_alone: alone }) =>
      el("p", {}, `Alone, one drawing looks like “${alone}”; in this scene it is `, strong(label), ".")),
    question && scenes[0].score < 0.9 ? muted(`It would help to know whether “${question.word}” is there too.`) : null,
    denied.length > 0 && muted(`Said not to be there: ${denied.join(", ")}.`),
    unknown.length > 0 && muted(`In no scene: ${unknown.join(", ")}.`),
  ];
}

async function inspect({ scene, sightings }) {
  const { links } = await post("scenes/words", { scene });
  const note = muted(`From ${counted(sightings, "sighting")}; the most telling words come first.`);
  const list = el("p", { class: "scroll" }, links.map(({ word }) => word).join(", "));
  if (!await confirmed(scene, "Forget scene", list, note)) return;
  await post("scenes/forget", { scene });
  toast(`Forgot “${scene}”.`);
  await refresh();
}

words.addEventListener("input", () => {
  if (pad.picture) pad.picture = null;
  else ask();
});
onSubmit(byId("scene-ask"), ask);
onSubmit(byId("scene-teach"), async () => {
  const scene = byId("scene-name").value.trim();
  await post("scenes/learn", { scene, words: byId("scene-things").value });
  byId("scene-teach").reset();
  toast(`Learned a sighting of “${scene}”.`);
  await refresh();
});
byId("everyday").addEventListener("click", () => whileBusy(byId("scenes-welcome"), async () => {
  await post("scenes/learn-everyday");
  await refresh();
}));
