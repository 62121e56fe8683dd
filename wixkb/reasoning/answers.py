"""What Prolog answers, with its proofs in English."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from wixkb.analogy.sme.proofs import Proof
from wixkb.cases import Term, format_term
from wixkb.reasoning.prolog_terms import from_prolog

_CONNECTIVES: dict[Term, str] = {"|;|": "or", "\\+": "not", "dif": "different"}


class Derivation(Proof):
    sentences: ClassVar[Mapping[str, str]] = {
        "answer": "{0} holds, because:",
        "stated": "{0} is stated in {1}.",
        "link": "{0} is stated in the hierarchy.",
        "rule": "{0} follows by the rule {1}.",
        "hierarchy": "{0} follows from the hierarchy.",
        "implied": "{0} follows from a narrower, inverse or symmetric relation.",
        "as_before": "{0} was shown above.",
        "and_so_on": "{0} follows in further steps. Ask why to see them.",
        "absent": "Nothing shows that {0}.",
        "always": "Wherever {0} holds, so does {1}.",
        "computed": "{0} is so.",
        "gathered": "Going through all the answers gives {0}.",
        "no_answer": "{0} has no answer. This is as far as it gets:",
        "not_known": "It fails at {0}: no fact or rule gives that.",
        "no_rule_holds": "It fails at {0}: no fact gives that, and no rule for it holds.",
        "rule_fails": "By the rule {0}:",
        "is_true": "It fails because {0} holds, and should not.",
        "is_false": "It fails at {0}, which is not so.",
    }
    premises_told: ClassVar[int] = 40

    @property
    def outline(self) -> str:
        """The English, with each step's grounds indented under it."""
        return "\n  ".join(
            [
                self.sentence,
                *(line for each in self.premises if isinstance(each, Derivation) for line in each.outline.split("\n")),
            ]
        )


class Answers(list[dict[str, str]]):
    """A dict for each answer, from a variable's name to its value as s-expression text."""

    def __init__(self) -> None:
        super().__init__()
        self.proofs: list[Derivation] = []
        """If asked for, one for each of the first 200 answers."""
        self.why_not: Derivation | None = None
        """If asked for, where a goal with no answer fails."""
        self.names: dict[str, str] = {}
        """What to call the values that are symbols of a diagram."""

    def to_json(self, *, why: bool = False) -> dict[str, Any]:
        def told(proof: Derivation) -> dict[str, Any]:
            return {"text": proof.text, **proof.as_dict()}

        reasons = {"proofs": [*map(told, self.proofs)], "why_not": self.why_not and told(self.why_not)}
        return {"answers": list(self), "names": self.names} | (reasons if why else {})


def derivations(proofs: list[Any], rules: Sequence[str], names: Mapping[str, str]) -> tuple[Derivation, ...]:
    found = []
    for _, step, items, premises in proofs:
        texts = [shown(from_prolog(item), names) for item in items]
        if step in ("rule", "rule_fails"):
            texts[-1] = rules[items[-1]]
        found.append(Derivation(step, tuple(texts), derivations(premises, rules, names)))
    return tuple(found)


def shown(term: Term, names: Mapping[str, str]) -> str:
    """Return a goal as its user would write it, with a diagram's symbols by their names."""

    def plain(part: Term) -> Term:
        if isinstance(part, str):
            return f"[{names[part]}]" if part in names else part
        match tuple(map(plain, part)):
            case ("$known" | "$if_numbers", inner) | ("$any_order", (_, inner)) | ("and", inner):
                return inner
            case ("$any_order", (_, *goals)):
                return "and", *goals
            case ("," | "and", *goals):
                return "and", *(each for goal in goals for each in (goal[1:] if goal[:1] == ("and",) else [goal]))
            case (str(head), *arguments):
                return _CONNECTIVES.get(head, head), *arguments
        return part

    return format_term(plain(term))
