// The explanation under the ranked labels.
import { coalesced, post } from "./api.js";
import { button, byId, download, el, fill, muted, problem, svgAddress, table } from "./dom.js";

const panel = byId("why");
let wanted = null;

const load = coalesced(async () => {
  const question = wanted;
  if (!question) return;
  const { picture, label, against, reveal } = question;
  const content = await post("explain", { ...picture, against: against ?? "" })
    .then((explanation) => explanationView(explanation, question), problem);
  if (question !== wanted) return;
  fill(byId("why-title"), against === undefined ? `Why “${label}”?` : `Why “${label}”, and not “${against}”?`);
  fill(byId("why-body"), content);
  panel.hidden = false;
  panel.ariaBusy = null;
  if (reveal) panel.scrollIntoView({ block: "nearest" });
});

export function explain(picture, label, { against, reveal = false } = {}) {
  wanted = { picture, label, against, reveal };
  panel.ariaBusy = "true";
  load();
}

export function hideExplanation() {
  wanted = null;
  panel.hidden = true;
}

export function explanationView(explanation, { picture, against }) {
  const isContrast = against !== undefined;
  const standing = isContrast ? explanation.against : explanation;
  const [verdict, comparison, contrast] = explanation.paragraphs;
  if (!comparison && !contrast) return [el("p", {}, verdict)];
  const save = async () => {
    const { html } = await post("explain", { ...picture, against: against ?? "", html: true });
    download(new Blob([html], { type: "text/html" }), "explanation.html");
  };
  return [
    !isContrast && el("p", {}, verdict),
    el("img", {
      src: svgAddress(isContrast ? explanation.against_svg : explanation.svg),
      alt: `The drawing beside a “${standing.label}”. Parts with the same number correspond.`,
    }),
    el("p", {}, isContrast ? contrast : comparison),
    muted("Numbered parts match; dashed ones do not."),
    el("details", {}, el("summary", {}, "Part by part, and the score"),
      el("p", {}, explanation.sums.join(" ")),
      table(["mark", "finding"], [...standing.correspondences, ...standing.differences].map(({ mark, text }) => [String(mark ?? ""), text])),
      table(["part", "adds to the score", "adds to the lead"],
        explanation.contributions.map(({ part, score, margin }) => [part, score.toFixed(3), margin.toFixed(3)])),
      button("Save this explanation as a page", save, { class: "quiet" })),
  ];
}
