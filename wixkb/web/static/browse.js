// The Browse page: every label, and how well it does.
import { coalesced, get, getExamples } from "./api.js";
import { byId, counted, el, fill, listed, muted, paged, percent, thumbnail } from "./dom.js";
import { holdings, labelAddress, showLabel } from "./label.js";

export { labelAddress };
export { importFiles as receive } from "./transfer.js";

const collator = new Intl.Collator(undefined, { numeric: true });

let labels = [];
/** How each label does when its examples are left out in turn. It comes after the cards, since it takes longer. */
let reviews = new Map();

export const byLabel = (one, other) => collator.compare(one.label, other.label);

export async function show(info, label) {
  byId("all-labels").hidden = label !== undefined;
  byId("one-label").hidden = label === undefined;
  if (label !== undefined) return showLabel(label);
  fill(byId("one-label"));
  fill(byId("browse-summary"), holdings(info.examples, info.generalizations, info.outliers));
  labels = (await get("labels")).labels;
  await showCards();
  review();
}

const review = coalesced(async () => {
  reviews = new Map(Object.entries((await get("review")).labels));
  const total = (count) => [...reviews.values()].reduce((sum, each) => sum + count(each), 0);
  const tested = total((each) => each.tested), suspects = total((each) => each.suspects.length);
  fill(byId("review-summary"), tested > 0 && [
    `Left out one at a time, ${percent(total((each) => each.right) / tested)} of ${counted(tested, "example")} are recognised.`,
    suspects > 0 && ` ${suspects} may be mislabelled.`,
  ]);
  await showCards();
});

const share = ({ label }) => reviews.has(label) ? reviews.get(label).right / reviews.get(label).tested : 2;

const showCards = coalesced(async () => {
  const search = byId("label-search").value.trim().toLowerCase();
  const found = labels.filter(({ label }) => label.toLowerCase().includes(search)).sort(byLabel);
  if (byId("label-order").value === "weakest") found.sort((one, other) => share(one) - share(other));
  const nothing = labels.length
    ? muted("No label has that in its name.")
    : muted("Nothing has been taught yet. ", el("a", { href: "#draw" }, "Draw something"), ", or ", el("a", { href: "#teach" }, "teach a folder"), ".");
  fill(byId("label-cards"), found.length ? await paged(found, 24, "cards", cards) : el("div", { class: "card" }, nothing));
});

async function cards(batch) {
  const examples = await getExamples(batch.flatMap(({ first }) => first));
  return batch.map((each) => el("a", { class: "card", href: labelAddress(each.label) },
    el("div", { class: "strip" }, examples.filter(({ label }) => label === each.label).map((one) => thumbnail(one, ""))),
    el("h2", {}, each.label),
    muted(holdings(each.examples, each.generalizations)),
    reviews.has(each.label) && standing(reviews.get(each.label))));
}

function standing({ right, tested, confused_with: confused, suspects }) {
  const others = Object.keys(confused).sort((one, other) => confused[other] - confused[one]);
  return el("p", { class: right < 0.8 * tested || suspects.length ? "muted doubtful" : "muted" },
    `${percent(right / tested).replace("<1%", "0%")} right`,
    others.length > 0 && ` · taken for ${listed(others, 2)}`,
    suspects.length > 0 && ` · ${suspects.length} to check`);
}

byId("label-search").addEventListener("input", showCards);
byId("label-order").addEventListener("change", showCards);
