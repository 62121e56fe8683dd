// The Draw page: labels as you draw, and teaching one drawing at a time.
import { coalesced, get, getExamples, post } from "./api.js";
import { byLabel, labelAddress } from "./browse.js";
import { button, byId, counted, el, fill, rankedRow, thumbnail, toast, whileBusy } from "./dom.js";
import { teachPicture, teachSamples } from "./lessons.js";
import { Pad } from "./pad.js";
import { receive as teachFiles } from "./teach.js";
import { explain, hideExplanation } from "./why.js";

const LABELS_SHOWN = 15, RULED_OUT = ["photograph", "page"];

let labelCount = 0;
let knowsDrawings = false;
/** The last “Why not?”, which an answer that arrives after it must not overwrite: `{edition, against}`. */
let asked = {};

const recognize = coalesced(async () => {
  const { picture, edition, isDrawing } = pad;
  if (!picture || !knowsDrawings) return;
  try {
    const answer = await post("classify", picture);
    if (edition !== pad.edition) return;
    showAnswer(answer);
    const against = asked.edition === edition && asked.against !== String(answer.label) ? asked.against : undefined;
    if (!isDrawing && !pad.isDrawing && !RULED_OUT.includes(answer.doubt)) explain(picture, answer.label, { against });
  } catch (error) {
    if (edition === pad.edition && !isDrawing) showVerdict("No answer", error.message);
  }
});

const pad = new Pad(byId("draw-pad"), "Draw here, or drop or paste a picture", () => {
  if (pad.picture) recognize();
  else showIdle();
});

export const shortcut = (event) => pad.shortcut(event);

export function receive(files) {
  if (files.length > 1 || /\/|\.zip$/i.test(files[0].path)) return teachFiles(files);
  pad.picture = { file: files[0].file };
}

export async function show(info) {
  labelCount = Object.keys(info.labels).length;
  knowsDrawings = "drawing" in info.settings;
  byId("welcome").hidden = knowsDrawings;
  byId("answer").hidden = !knowsDrawings;
  if (pad.picture && knowsDrawings) recognize();
  else showIdle();
  const labels = (await get("labels")).labels.sort(byLabel).slice(0, LABELS_SHOWN);
  const examples = await getExamples(labels.map(({ first }) => first[0]));
  fill(byId("known"), examples.filter((each) => each.picture).map((each) =>
    el("a", { href: labelAddress(each.label) }, thumbnail(each, ""), each.label)));
}

function showVerdict(title, note, rows = []) {
  if (byId("verdict").textContent !== title) fill(byId("verdict"), title);
  fill(byId("verdict-note"), note);
  fill(byId("ranking"), rows);
  byId("known").hidden = pad.picture !== null;
  if (!rows.length) hideExplanation();
}

function showIdle() {
  const advice = labelCount === 1 ? "Teach it a second, so that it has something to tell apart." : "It answers as you draw.";
  showVerdict("Draw something", `It knows ${counted(labelCount, "label")}. ${advice}`);
}

function showAnswer(answer) {
  const rows = [answer, ...answer.alternatives].map(({ label, confidence }, rank) => {
    const name = String(label), why = rank ? "Why not?" : "Why?";
    return rankedRow(name, confidence, el("span", { class: "row" },
      button("Teach", () => teach(name), { class: "quiet", "aria-label": `Teach as ${name}` }),
      button(why, () => ask(answer.label, rank ? name : undefined),
        { class: "quiet", "aria-label": `${why.slice(0, -1)} ${name}?` })));
  });
  const [verdict, note] = {
    photograph: ["Not sure: that is no drawing", "It looks like a photograph of things. Show it lines on paper."],
    page: ["Not sure: that is a whole page", "Show it one drawing, or read the page under Diagrams."],
    stranger: [`Not sure. Nearest is “${answer.label}”`, "It is probably none of the labels. Teach it what this is."],
    "close call": [`Not sure. Perhaps “${answer.label}”`, "No one label stands out. Teach it what this is."],
  }[answer.doubt] ?? [`Looks like “${answer.label}”`, "If that is wrong, teach it the right label."];
  showVerdict(verdict, note, RULED_OUT.includes(answer.doubt) ? [] : rows);
}

function ask(label, against) {
  asked = { edition: pad.edition, against };
  explain(pad.picture, label, { against, reveal: true });
}

async function teach(label) {
  const { picture } = pad;
  if (!picture) return toast("Draw something first, or open a picture.");
  pad.picture = null;
  await teachPicture(picture, label).catch((error) => {
    pad.picture ??= picture;
    throw error;
  });
}

addEventListener("lessonundone", ({ detail }) => {
  pad.picture ??= detail ?? null;
});
byId("teach").addEventListener("submit", (event) => {
  event.preventDefault();
  return teach(byId("teach-label").value.trim());
});
byId("samples").addEventListener("click", () => whileBusy(byId("welcome"), teachSamples));
