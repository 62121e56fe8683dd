"""An explanation in sentences, for someone who has never heard of structure mapping.

A number or a letter in brackets is that part's mark in the picture.
"""

from collections.abc import Iterator

from wixkb.explaining.accounts import BOTH_HAVE, Account
from wixkb.explaining.findings import Contribution, Correspondence, WeighedReminding
from wixkb.explaining.outcome import Outcome, Standing
from wixkb.sketch.naming import listed

_WORTH_TELLING = 0.005
_MEASURED = {"size": "It is {} as large", "weight": "For its size, its pen is {} as heavy"}


def paragraphs(outcome: Outcome) -> list[str]:
    """Return one sentence for the answer, then the comparison, then why not the rival."""
    if outcome.answer.doubt == "photograph":
        return ["This is a photograph and no drawing, so it is none of the labels."]
    if outcome.answer.doubt == "page":
        return ["This is a whole page and not one drawing. Split it, or read it as a diagram."]
    if outcome.answer.similarity == 0:
        return [f"It has nothing in common with what was learned, so '{outcome.label}' is a mere guess."]
    told = [_comparison(outcome)]
    if outcome.rival and (outcome.is_rival_named or outcome.answer.doubt != "stranger"):
        told.append(_why_not(outcome, outcome.rival))
    return [_verdict(outcome), *map(" ".join, told)]


def sums(outcome: Outcome) -> list[str]:
    """Return a line for each step from the likenesses to the confidence."""
    answer, winner, rival = outcome.answer, outcome.winner, outcome.rival
    if outcome.is_by_best_match:
        lines = [f"'{winner.label}' scores {winner.score:.2f}, as the best match does of {outcome.weighed} tried."]
    else:
        lines = [f"'{winner.label}' scores {winner.score:.2f}, from likeness to {_sources(winner)}."]
    if rival:
        leads = [f"{each.part} ({each.margin:+.2f})" for each in _telling(outcome.contributions)]
        lead = f"'{rival.label}' scores {rival.score:.2f}, so the lead is {outcome.margin:.2f}"
        lines.append(f"{lead}, from {listed(leads, 5)}." if leads else f"{lead}.")
    if decisive := outcome.decisive:
        lines.append(f"Without {decisive.part}, the lead over the next label would be {decisive.lead_without:.2f}.")
    among = answer.probabilities[answer.label]
    return [
        *lines,
        f"It is {answer.familiarity:.0%} likely to be one of the labels, and if so {among:.0%} likely to be "
        f"'{answer.label}', which makes {answer.confidence:.0%}.",
    ]


def _verdict(outcome: Outcome) -> str:
    answer, account = outcome.answer, outcome.winner.account
    if answer.doubt == "stranger":
        digits = next((n for n in range(3) if f"{answer.needed:.{n}%}" != f"{answer.similarity:.{n}%}"), 3)
        return (
            f"This is probably none of the labels: the nearest is '{answer.label}', but it is only "
            f"{_likeness(account, digits)}, and would have to be {min(answer.needed, 1):.{digits}%}."
        )
    confidence = "over 99%" if answer.confidence > 0.99 else f"{answer.confidence:.0%}"
    if answer.doubt:
        label, chance = answer.alternatives[0]
        return f"This may be '{answer.label}' ({confidence} confident), but it may well be '{label}' ({chance:.0%})."
    return f"This is '{answer.label}' ({confidence} confident): it is {_likeness(account)}."


def _comparison(outcome: Outcome) -> Iterator[str]:
    account = outcome.winner.account
    found = account.correspondences
    if outcome.answer.doubt == "close call":
        yield f"It is {_likeness(account)}."
    if account.figures:
        same = [each for each in found if each.text.startswith(BOTH_HAVE)][:3]
        others = [each for each in found if not each.text.startswith(BOTH_HAVE)]
        others = sorted(others, key=lambda each: (each.is_alike, _is_one_for_one(each)))[:1]
        if same:
            yield f"{BOTH_HAVE}{listed([_marked(each).removeprefix(BOTH_HAVE) for each in same])}."
        yield from (f"{_marked(each)}." for each in others)
        if rest := [each.mark for each in found if each.is_alike and each not in (*same, *others)]:
            yield f"{'Other parts match' if rest[1:] else 'Another part matches'} ({listed(rest, 6)})."
    elif found:
        yield f"Here {listed([f'{each.parts[0]} stands for {each.counterparts[0]}' for each in found], 5)}."
        facts = sorted(dict.fromkeys(*each.shared for each in found), key=len, reverse=True)
        yield f"What matches: {listed(facts)}."
    yield from _differences(account)
    if not account.differences and all(map(_is_one_for_one, found)) and not outcome.answer.unsure:
        yield "Nothing is missing or extra."
    if decisive := outcome.decisive:
        effect = f": without it, the answer would be '{decisive.label_without}'" if decisive.lead_without < 0 else ""
        yield f"What counts most is {decisive.part} (in yellow){effect}."


def _why_not(outcome: Outcome, rival: Standing) -> Iterator[str]:
    account = rival.account
    is_closer = account.reminding.similarity > outcome.winner.account.reminding.similarity
    caveat = ", but no single likeness decides" if is_closer and rival.remindings else ""
    yield f"Why not '{rival.label}'? It is {_likeness(account)}{caveat}."
    if not rival.remindings:
        yield f"None of its examples was among the {outcome.weighed} that came to mind."
    for name, ratio in outcome.measured:
        much = f"{ratio:.1f} times" if ratio > 1 else f"only {ratio:.0%}"
        yield f"{_MEASURED[name].format(much)} as is usual for '{rival.label}'."
    unlike = [each for each in account.correspondences if not each.is_alike]
    recut = [] if account.differences else [each for each in account.correspondences if not _is_one_for_one(each)]
    yield from (f"{_marked(each)}." for each in (unlike or recut)[:1])
    yield from _differences(account)
    if account.figures and not (unlike or account.differences or outcome.measured) and outcome.margin >= _WORTH_TELLING:
        yield f"The difference is in the parts' shapes and places, above all {outcome.contributions[0].part}."


def _differences(account: Account) -> Iterator[str]:
    likeliest = sorted(account.differences, key=lambda each: -(each.probability or 0))
    for kind, opening in (("missing", "Missing here"), ("extra", "Extra here")):
        marked = [
            f"{each.part} ({each.mark})" if account.figures else each.part for each in likeliest if each.kind == kind
        ]
        if marked:
            yield f"{opening}: {listed(marked, 2)}."


def _is_one_for_one(correspondence: Correspondence) -> bool:
    return correspondence.is_alike and len(correspondence.parts) == len(correspondence.counterparts)


def _marked(correspondence: Correspondence) -> str:
    return f"{correspondence.text.removesuffix('.')} ({correspondence.mark})"


def _telling(contributions: list[Contribution]) -> list[Contribution]:
    return sorted((each for each in contributions if abs(each.margin) >= _WORTH_TELLING), key=lambda e: -abs(e.margin))


def _sources(standing: Standing) -> str:
    main = [each for each in standing.remindings[:2] if each.share > _WORTH_TELLING]
    likenesses = [f"{_named(each, each.variation.replace('as drawn', ''))} ({each.share:.2f})" for each in main]
    if rest := standing.remindings[len(main) :]:
        likenesses.append(f"{len(rest)} {'more' if main else 'that came to mind'} ({sum(e.share for e in rest):.2f})")
    return listed(likenesses)


def _likeness(account: Account, digits: int = 0) -> str:
    pose = account.figures[1].pose if account.figures else ""
    return f"{account.reminding.similarity:.{digits}%} like {_named(account.reminding, pose)}"


def _named(reminding: WeighedReminding, pose: str) -> str:
    return f"{reminding.name} when {pose}" if pose else reminding.name
