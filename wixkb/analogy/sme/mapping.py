"""A mapping that Prolog has checked, with its inferences and explanations."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import rdflib

from wixkb.analogy.sme.comparison import Comparison, Constraints, Item, Pair, Side, canonical_text
from wixkb.analogy.sme.packed import own_pairs
from wixkb.analogy.sme.proofs import Proof, read_proof
from wixkb.analogy.sme.scores import Normalization, normalize, self_score
from wixkb.cases import Term
from wixkb.support.errors import WixkbError
lazy from wixkb.analogy.sme.mapping_triples import mapping_to_rdflib
lazy from wixkb.analogy.sme.picture import mapping_svg
lazy from wixkb.support.html import render


class Mapping:
    """One way to see the target as the base: a structurally consistent set of correspondences.

    `match` and `check_mapping` make mappings. Text, inferences and explanations are worked out on first use.
    """

    def __init__(
        self, comparison: Comparison, pairs: list[Pair], constraints: Constraints, score: float | None
    ) -> None:
        self.base, self.target, self.rules = comparison.base.original, comparison.target.original, comparison.rules
        self._comparison, self._pairs, self._constraints = comparison, pairs, constraints
        self.score: float = self._ask("score({})") if score is None else score

    @property
    def normalized_score(self) -> float:
        """The score as a share of the mean of the two self-scores."""
        return self.normalized("mean")

    def normalized(self, by: Normalization) -> float:
        """Return the score as a share of a self-score: the `"mean"`, the `"base"`, the `"target"` or the `"larger"`."""
        return normalize(self.score, self_score(self.base, self.rules), self_score(self.target, self.rules), by)

    @cached_property
    def pairs(self) -> NDArray[np.int32]:
        """The mapped items by number, a row to a pair, in the base's order. Packed attributes have no numbers."""
        return own_pairs(np.array(self._pairs, np.int32).reshape(-1, 2), self.base, self.target)

    @cached_property
    def entities(self) -> list[tuple[str, str]]:
        return self._named([pair for pair in self._pairs if pair[0] < len(self.base.entities)])

    @cached_property
    def expressions(self) -> list[tuple[str, str]]:
        """Every mapped pair of expressions, nested ones too."""
        return self._named(self._pairs[len(self.entities) :])

    @cached_property
    def top_expressions(self) -> list[tuple[str, str]]:
        """The mapped expressions that are no mapped expression's argument. The others follow from them."""
        case, first = self._comparison.base.case, len(self.base.entities)
        pairs = self._pairs[len(self.entities) :]
        mapped = np.zeros(len(case.heads), np.bool_)
        mapped[[base - first for base, _ in pairs]] = True
        nested = set(case.arguments[np.repeat(mapped, np.diff(case.offsets))].tolist())
        return self._named([pair for pair in pairs if pair[0] not in nested])

    @cached_property
    def functions(self) -> list[tuple[str, str]]:
        """The pairs of different predicates: functions, unless the rules or minimal ascension allow more."""
        base, target = self._comparison.base, self._comparison.target
        slots = [
            (base.predicate_slot(left), target.predicate_slot(right))
            for left, right in self._pairs[len(self.entities) :]
        ]
        slots += [pair for pair in self._constraints.required if pair[0] >= base.size]
        return sorted({(left, right) for left, right in self._named(slots) if left != right})

    @property
    def inferences(self) -> list[str]:
        """What the base suggests of the target, sorted. `(:skolem e)` is a conjectured counterpart of `e`."""
        return [text for text, _ in self._forward]

    @cached_property
    def reverse_inferences(self) -> list[str]:
        """What the target suggests of the base."""
        return [text for text, _ in self._project("reverse", self._comparison.target, self._comparison.base)]

    def why(self, base: Item, target: Item) -> Proof:
        """Explain why two entities, expressions or predicates correspond or, if they do not, what stops them."""
        comparison, (required, excluded, identical, _) = self._comparison, self._constraints
        left, right = comparison.pair(base, target)
        lists = f"{comparison.prolog_pairs(required)},{comparison.prolog_pairs(excluded)}"
        pair = f"{comparison.base.prolog(left)}-{comparison.target.prolog(right)}"
        return self._explain(f"pair({pair},constraints({lists},{str(identical).lower()}))")

    why_not = why

    def explain_score(self) -> Proof:
        """Explain what each pair of expressions adds to the score, heaviest first."""
        return self._explain("score")

    def explain_inference(self, inference: Term) -> Proof:
        """Explain what supports one of `inferences`."""
        roots, asked = dict(self._forward), canonical_text(inference)
        for text in (asked, asked.lower()):
            if text in roots:
                proof = self._explain(f"inference({roots[text]})")
                premises = tuple(
                    replace(each, rule="constant")
                    if each.rule == "skolem" and each.items[0] in self.base.constants
                    else each
                    for each in proof.premises
                )
                return replace(proof, items=(*proof.items, text), premises=premises)
        raise WixkbError(f"{asked} is not an inference of this mapping. Choose one of those that it lists.")

    def as_dict(self) -> dict[str, Any]:
        """Return the mapping as `wixkb match --json` prints it."""
        pairs = {
            name: [list(pair) for pair in getattr(self, name)] for name in ("entities", "functions", "expressions")
        }
        inferences = {"inferences": self.inferences, "reverse_inferences": self.reverse_inferences}
        return {"score": self.score, "normalized_score": self.normalized_score, **pairs, **inferences}

    def to_rdf(self) -> rdflib.Graph:
        """Return the correspondences and the score as an rdflib graph."""
        pairs = [*self.entities, *self.expressions]
        return mapping_to_rdflib(self.base, self.target, self.score, self.normalized_score, pairs, self.inferences)

    @property
    def svg(self) -> str:
        """The two cases side by side. Entities that correspond share a number and a colour."""
        return mapping_svg(self.base, self.target, self.entities, self.expressions)

    def to_html(self) -> str:
        """Return a page that needs no other file."""
        return render("analogy/sme/templates/mapping.html", mapping=self)

    def _repr_html_(self) -> str:
        return render("analogy/sme/templates/mapping_body.html", mapping=self)

    def __repr__(self) -> str:
        return f"<Mapping of {self.base.name} to {self.target.name}: score {self.score:.6g}, {len(self._pairs)} pairs>"

    def _named(self, pairs: list[Pair]) -> list[tuple[str, str]]:
        return [(self._comparison.base.text(base), self._comparison.target.text(target)) for base, target in pairs]

    def _ask(self, request: str, question: str = "") -> Any:
        comparison = self._comparison
        return comparison.table.ask(
            request.format(comparison.analogy(self._pairs, self._constraints.required), question)
        )

    def _explain(self, question: str) -> Proof:
        return read_proof(self._ask("explain({},{})", question), self._comparison)

    @cached_property
    def _forward(self) -> list[tuple[str, int]]:
        return self._project("forward", self._comparison.base, self._comparison.target)

    def _project(self, direction: str, source: Side, destination: Side) -> list[tuple[str, int]]:
        """Return each inference as text, with the root that it comes from."""

        def text(image: Any) -> str:
            if not isinstance(image, int):
                return f"({' '.join([image[0], *map(text, image[1:])])})"
            if image >= 0:
                return destination.case.texts[image]
            name = source.case.entities[~image]
            return name if name in source.case.constants else f"(:skolem {name})"

        found = sorted((text(image), root) for root, image in self._ask("inferences({1},{0})", direction))
        return [each for each in found if not (source.case.constants and each[0] in destination.items_by_text)]
