// The lessons that were given on the Draw page, and their undoing.
import { getExamples, post } from "./api.js";
import { byId, counted, el, fill, thumbnail, toast } from "./dom.js";
import { inTurn } from "./jobs.js";

/** Latest last: `{name, give, picture, added, replaced, thumbnail}`. `give()` asks the server to learn it. */
const taught = [], undone = [];

export function teachPicture(picture, label) {
  return teach({ name: `“${label}”`, picture, give: () => post("learn", { ...picture, label }) });
}

export function teachSamples() {
  return teach({ name: "the sample doodles", give: () => post("learn-samples") });
}

function teach(lesson) {
  return inTurn(`Learning ${lesson.name}`, async () => {
    const { added, conflicts } = await lesson.give();
    move(lesson, undone, []);
    if (!added.length) return toast(`It already knows this very picture as ${lesson.name}.`);
    const wrong = lesson.picture ? conflicts : [];
    if (wrong.length) await post("forget", { example: wrong.map(({ example }) => example) });
    const [first] = await getExamples(added.slice(0, 1));
    Object.assign(lesson, { added, replaced: wrong.map(({ label }) => label), thumbnail: thumbnail(first, lesson.name) });
    move(lesson, undone, taught);
    const many = added.length > 1 ? `: ${counted(added.length, "example")}` : "";
    const news = wrong.length ? `Corrected “${wrong[0].label}” to ${lesson.name}.` : `Learned ${lesson.name}${many}.`;
    toast(news, { actions: { Undo: () => undo(lesson) } });
  });
}

/** A lesson stays in the list until all of it is undone, so that a failure can be tried again. */
function undo(lesson) {
  return inTurn(`Undoing ${lesson.name}`, async () => {
    if (!taught.includes(lesson)) return;
    for (const label of lesson.replaced) await post("learn", { ...lesson.picture, label });
    await post("forget", { example: lesson.added, missing_ok: true });
    move(lesson, taught, undone);
    dispatchEvent(new CustomEvent("lessonundone", { detail: lesson.picture }));
    toast(`The lesson ${lesson.name} is undone.`, { actions: { Redo: () => teach(lesson) } });
  });
}

function move(lesson, from, to) {
  if (from.includes(lesson)) from.splice(from.indexOf(lesson), 1);
  to.push(lesson);
  byId("lessons").hidden = !taught.length && !undone.length;
  fill(byId("lesson-list"), taught.slice(-8).reverse().map((each) => el("li", {}, each.thumbnail)));
  for (const [verb, lessons] of [["Undo", taught], ["Redo", undone]]) {
    fill(byId(`${verb.toLowerCase()}-lesson`), `${verb} ${lessons.at(-1)?.name}`).hidden = !lessons.length;
  }
}

byId("undo-lesson").addEventListener("click", () => undo(taught.at(-1)));
byId("redo-lesson").addEventListener("click", () => teach(undone.at(-1)));
