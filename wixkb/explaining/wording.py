"""An explanation in sentences, for someone who has never heard of structure mapping."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from wixkb.explaining.accounts import Account
from wixkb.explaining.findings import Contribution, Share
from wixkb.explaining.naming import listed

if TYPE_CHECKING:
    from wixkb.explaining.explanation import Explanation, Standing

_CORRESPONDENCES_TOLD = 3
_WORTH_TELLING = 0.005


def paragraphs(explanation: "Explanation") -> list[str]:
    told = [_verdict(explanation), _comparison(explanation.winner.account)]
    if explanation.rival:
        told.append(_why_not(explanation, explanation.rival))
    return [" ".join(sentences) for sentences in told]


def _verdict(explanation: "Explanation") -> Iterator[str]:
    answer, winner = explanation.answer, explanation.winner
    if answer.similarity == 0:
        yield f"It has nothing in common with what was learned, so '{answer.label}' is a mere guess."
        return
    if explanation.rival is None:
        yield f"The answer is '{answer.label}', the only label known{', but it is unsure' * answer.unsure}."
    else:
        doubt = ", but it is unsure" * answer.unsure
        yield f"The answer is '{answer.label}' ({min(answer.confidence, 0.99):.0%} confident){doubt}."
    main = [each for each in winner.remindings if each.share > _WORTH_TELLING]
    if winner.contrast:
        sources = [f"{_named(each)} ({each.share:.2f})" for each in main[:2]]
        if len(winner.remindings) > len(sources):
            rest = winner.remindings[len(sources) :]
            others = f"{len(rest)} {'other' if sources else 'faint'} likeness{'es' * (len(rest) > 1)}"
            sources.append(f"{others} ({sum(each.share for each in rest):.2f})")
        sources.append(f"its overall layout ({winner.contrast:.2f})")
        yield f"Its score of {winner.score:.2f} comes from {listed(sources, 4)}."
    else:
        yield f"Its score of {winner.score:.2f} is its likeness to the best of {explanation.weighed} that came to mind."


def _comparison(account: Account) -> Iterator[str]:
    yield f"It is {account.reminding.similarity:.0%} like {_named(account.reminding, account)}."
    found = account.correspondences
    if account.figures is None:
        if found:
            yield f"Here {listed([f'{each.parts[0]} stands for {each.counterparts[0]}' for each in found], 5)}."
            facts = sorted(dict.fromkeys(fact for each in found for fact in each.shared), key=len, reverse=True)
            yield f"The facts that match are {listed(facts)}." if facts[1:] else f"What matches is {listed(facts)}."
    else:
        told = [each.text for each in found[:_CORRESPONDENCES_TOLD]]
        alike = [text.removeprefix("Both have ")[:-1] for text in told if text.startswith("Both have ")]
        if alike:
            yield f"Both have {listed(alike)}."
        yield from (text for text in told if not text.startswith("Both have "))
        if more := len(found) - len(told):
            yield f"{more} more {'parts match' if more > 1 else 'part matches'}."
    yield from _differences(account, "that one")
    if found and not account.differences:
        yield "Nothing is missing and nothing is extra."


def _differences(account: Account, other: str) -> Iterator[str]:
    missing, extra = ([each for each in account.differences if each.kind == kind] for kind in ("missing", "extra"))
    missing.sort(key=lambda each: -(each.probability or 0))
    if missing and account.figures is None:
        yield f"Missing, though {other} suggests it: {listed([each.part for each in missing])}."
    elif missing:
        yield f"Missing: it has no close match for {other}'s {listed([each.part for each in missing])[4:]}."
    if extra:
        parts = listed([each.part for each in extra])
        yield f"Extra: {other} has no {f'close match for its {parts[4:]}' if account.figures else f'match for {parts}'}."


def _why_not(explanation: "Explanation", rival: "Standing") -> Iterator[str]:
    yield f"Why not '{rival.label}'?"
    if not rival.remindings:
        yield f"Nothing of that label was among the {explanation.weighed} things that came to mind."
    margin, contributions = explanation.margin, explanation.contributions
    if margin < _WORTH_TELLING:
        yield f"It scores {rival.score:.2f} too, so there is next to nothing between them."
    else:
        first, *rest = (each for each in contributions if each is contributions[0] or each.margin > _WORTH_TELLING)
        then = f", then {_weighed(rest[0])}" if rest else ""
        yield f"It scores {rival.score:.2f}. Of the lead of {margin:.2f}, the most comes from {_weighed(first)}{then}."
        if contributions[-1].margin < -_WORTH_TELLING:
            yield f"In favour of '{rival.label}' is {_weighed(contributions[-1])}."
    account = rival.account
    yield f"The input is {account.reminding.similarity:.0%} like {_named(account.reminding, account)} of that label."
    yield from _differences(account, "that one")


def _weighed(contribution: Contribution) -> str:
    return f"{contribution.part} ({abs(contribution.margin):.2f})"


def _named(reminding: Share, account: Account | None = None) -> str:
    pose = account.figures[1].pose if account and account.figures else reminding.variation.replace("as drawn", "")
    return f"{reminding.name} {pose}".strip()
