// The Draw page: labels as you draw, and teaching with undo.
import { coalesced, get, getExamples, post, refreshInfo } from "./api.js";
import { byLabel, labelAddress, thumbnail } from "./browse.js";
import { button, byId, counted, el, fill, onSubmit, rankedRow, toast, whileBusy } from "./dom.js";
import { Pad } from "./pad.js";
import { explain, hideExplanation } from "./why.js";

const LABELS_SHOWN = 15;

/** What was taught on this page, latest last: `{picture, added, replaced, thumbnail}`. */
const lessons = [];
let lastChange = Promise.resolve();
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
    if (!isDrawing && !pad.isDrawing && answer.doubt !== "photograph") explain(picture, answer.label, { against });
  } catch (error) {
    if (edition === pad.edition && !isDrawing) showVerdict("No answer", error.message.replace(/^picture:/, `${picture.file?.name ?? "The drawing"}:`));
  }
});

export const pad = new Pad(byId("draw-pad"), "Draw here, or drop or paste a picture", () => {
  if (pad.picture) recognize();
  else showIdle();
});

export async function show(info) {
  labelCount = Object.keys(info.labels).length;
  knowsDrawings = "drawing" in info.settings;
  byId("welcome").hidden = knowsDrawings;
  byId("answer").hidden = !knowsDrawings;
  fill(byId("known-labels"), Object.keys(info.labels).map((value) => el("option", { value })));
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
  showVerdict(verdict, note, ["photograph", "page"].includes(answer.doubt) ? [] : rows);
}

function ask(label, against) {
  asked = { edition: pad.edition, against };
  explain(pad.picture, label, { against, reveal: true });
}

/** Lessons and undos take turns, so that one can be asked for while the last is still being learned. */
function inTurn(work) {
  const done = lastChange.then(() => whileBusy(byId("lessons"), work));
  lastChange = Promise.allSettled([done]);
  done.catch((error) => toast(error.message, { failure: true }));
}

function teach(label) {
  const { picture } = pad;
  if (!picture) return toast("Draw something first, or open a picture.");
  pad.picture = null;
  inTurn(async () => {
    const { added, conflicts } = await post("learn", { ...picture, label }).catch((error) => {
      pad.picture ??= picture;
      throw error;
    });
    if (!added.length) return toast(`It already knows this very picture as “${label}”.`);
    for (const { example } of conflicts) await post("forget", { example });
    const replaced = conflicts.map((conflict) => conflict.label), [example] = await getExamples(added);
    await record({ picture, added, replaced, thumbnail: thumbnail(example, label) });
    toast(replaced.length ? `Corrected “${replaced[0]}” to “${label}”.` : `Learned “${label}”.`, { undo });
  });
}

async function record(lesson) {
  lessons.push(lesson);
  await showLessons();
}

async function showLessons() {
  byId("lessons").hidden = !lessons.length;
  fill(byId("lesson-list"), lessons.slice(-8).reverse().map((lesson) => el("li", {}, lesson.thumbnail)));
  await show(await refreshInfo());
}

export function undo() {
  inTurn(async () => {
    const lesson = lessons.pop();
    if (!lesson) return;
    try {
      for (const label of lesson.replaced) await post("learn", { ...lesson.picture, label });
      for (const example of lesson.added) await post("forget", { example });
      pad.picture ??= lesson.picture;
      toast("Lesson undone.");
    } finally {
      await showLessons();
    }
  });
}

onSubmit(byId("teach"), () => teach(byId("teach-label").value.trim()));
byId("undo-lesson").addEventListener("click", undo);
byId("samples").addEventListener("click", () => whileBusy(byId("welcome"), async () => {
  const { added } = await post("learn-samples"), [example] = await getExamples(added.slice(0, 1));
  await record({ picture: null, added, replaced: [], thumbnail: thumbnail(example, "the sample doodles") });
  toast(`Learned ${counted(added.length, "sample")}.`, { undo });
}));
