// The pages that were taught, and the diagrams that were kept.
import { get, post } from "../api.js";
import { button, byId, confirmed, counted, el, fill, muted, paged, toast } from "../dom.js";
import { inTurn } from "../jobs.js";

/** List them, and return the kept diagrams. `open` is given the one that is pressed. */
export async function showLibrary(open) {
  const { diagrams, pages } = await get("diagrams");
  const row = (name, control, warning, what) => el("li", { class: "heading" }, control,
    button("Forget…", () => forget(name, warning, what), { class: "quiet", "aria-label": `Forget ${name}` }));
  fill(byId("library"),
    el("h2", {}, counted(diagrams.length, "kept diagram")),
    diagrams.length ? await paged(diagrams, 8, "list", (some) => some.map((each) =>
      row(each.input, button(each.input, () => open(each), { class: "item" }), "Its facts go with it.", { diagram: each.input })))
      : muted("A kept diagram can be queried, and be the model for others."),
    el("h2", {}, counted(pages.length, "taught page")),
    pages.length ? await paged(pages, 8, "list", (some) => some.map(({ id, source, boxes }) =>
      row(source, el("span", {}, source), `So do its ${counted(boxes, "example")}.`, { example: id })))
      : muted("About ten pages are enough to read others of their kind well."));
  return diagrams;
}

async function forget(name, warning, what) {
  if (!await confirmed(`Forget ${name}?`, "Forget", muted(`It is erased for good. ${warning}`))) return;
  await inTurn(`Forgetting ${name}`, () => post("forget", what));
  toast(`Forgot ${name}.`);
}
