"""Prolog's proofs, as a tree and in plain English."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from wixkb.analogy.sme.comparison import Comparison
from wixkb.support.errors import WixkbError

_PREMISES_SHOWN = 40

_SENTENCES = {
    "corresponds": "{0} corresponds to {1}.",
    "required": "That pair was required.",
    "stands_alone": "No mapped fact holds them: they were given, or are left over from facts that did not match whole.",
    "identicality": "{0} and {1} have the same predicate, {2}.",
    "both_functions": "{0} and {1} are both functions, which may differ inside a larger match.",
    "minimal_ascension": "{0} and {1} are close relatives: both fall under {2}.",
    "allowed_by_rules": "The rules let {0} pair with {1}.",
    "arguments_of": "{0} and {1} play the same part in {2} and {3}, which correspond.",
    "predicates_of": "{0} and {1} are the predicates of {2} and {3}, which correspond.",
    "does_not_correspond": "{0} does not correspond to {1}.",
    "would_need": "Pairing {0} with {1} would pair {2} with {3}, by parallel connectivity.",
    "in_the_way": "The pair of {2} and {3} is in the way, as each item has only one partner.",
    "no_partner": "The argument {0} can pair with no argument of {1}.",
    "excluded": "The pair of {0} and {1} was excluded.",
    "identical_functions": "{0} and {1} are different functions, and only identical ones were allowed.",
    "not_proposed": "No rule forbids it, but no pair of facts that fits this mapping brings them together.",
    "only_as_arguments": "The rules pair these two only as the arguments of a pair, and no mapped pair holds them.",
    "not_in_a_kernel": "No single pair is in the way, but they belong to a larger match that does not fit as a whole.",
    "entity_with_expression": "Identicality is broken: of {0} and {1}, one is an entity and one an expression.",
    "predicates_differ": "Identicality is broken: {0} and {1} have different predicates, which the rules do not pair.",
    "rules_forbid": "The rules in use do not let {0} pair with {1}.",
    "argument_counts_differ": "Parallel connectivity is broken: {0} and {1} differ in their number of arguments.",
    "argument_pair_missing": "Parallel connectivity is broken: pairing {0} with {1} needs {2} paired with {3}.",
    "arguments_not_paired": "Parallel connectivity is broken: the arguments of {0} are not paired with those of {1}.",
    "two_partners": "One-to-one is broken: {0} would have two partners, {1} and {2}.",
    "score": "The score {0} is the sum over {1} pairs of expressions. Each passes {2} times its value to its "
    "arguments, so deep pairs weigh most.",
    "worth": "{0} with {1} adds {2}: a local score of {3} times a weight of {4}.",
    "inference": "{1} is suggested by {0}, which has no partner but is built on things that have.",
    "anchor": "{0} corresponds to {1}.",
    "skolem": "{0} has no partner, so something like it is conjectured: a skolem.",
    "constant": "{0} has no partner, and is a name that means the same in both, so it stays as it is.",
    "substitution": "The predicate {0} gives way to its partner, {1}.",
}


@dataclass(frozen=True)
class Proof:
    """A step of a proof: the `rule` that applies, the `items` that it applies to, and the steps that support it."""

    rule: str
    items: tuple[str, ...]
    premises: tuple[Proof, ...] = ()

    sentences: ClassVar[Mapping[str, str]] = _SENTENCES
    premises_told: ClassVar[int] = 6

    @property
    def sentence(self) -> str:
        """This step alone, in English."""
        return self.sentences[self.rule].format(*self.items)

    @property
    def text(self) -> str:
        """The proof in plain English, a sentence to a line, without repeats."""
        return "\n".join(dict.fromkeys(self._told()))

    @property
    def tree(self) -> str:
        """The proof as indented goals."""
        return "\n".join(self._shown(""))

    def as_dict(self) -> dict[str, Any]:
        premises = [premise.as_dict() for premise in self.premises]
        return {"rule": self.rule, "items": list(self.items), "sentence": self.sentence, "premises": premises}

    def __str__(self) -> str:
        return self.text

    def _told(self) -> Iterator[str]:
        yield self.sentence
        if self.rule == "in_the_way":  # One reason for the rival is enough; the tree has them all.
            yield self.premises[0].premises[0].sentence
            return
        for premise in self.premises[: self.premises_told]:
            yield from premise._told()
        if (others := len(self.premises) - self.premises_told) > 0:
            yield f"... and {others} more."

    def _shown(self, indent: str) -> Iterator[str]:
        yield f"{indent}{self.rule}({', '.join(self.items)})"
        for premise in self.premises[:_PREMISES_SHOWN]:
            yield from premise._shown(indent + "  ")
        if (others := len(self.premises) - _PREMISES_SHOWN) > 0:
            yield f"{indent}  ... and {others} more"


class InconsistentMapping(WixkbError):
    """A mapping breaks a rule of structural consistency, which `explanation` names."""

    def __init__(self, explanation: Proof) -> None:
        super().__init__(explanation)
        self.explanation = explanation


def read_claim(claim: list[Any], comparison: Comparison, premises: tuple[Proof, ...] = ()) -> Proof:
    """Return a claim of Prolog's with its items named."""

    def name(value: Any) -> str:
        match value:
            case ["base", item]:
                return comparison.base.text(item)
            case ["target", item]:
                return comparison.target.text(item)
            case ["predicate", predicate]:
                return str(predicate)
        return f"{value:.10g}"

    return Proof(claim[0], tuple(map(name, claim[1:])), premises)


def read_proof(proof: list[Any], comparison: Comparison) -> Proof:
    _, claim, premises = proof
    return read_claim(claim, comparison, tuple([read_proof(premise, comparison) for premise in premises]))
