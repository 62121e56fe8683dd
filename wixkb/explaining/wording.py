"""An explanation in sentences, for someone who has never heard of structure mapping."""

from collections.abc import Iterator

from wixkb.explaining.accounts import BOTH_HAVE, Account
from wixkb.explaining.findings import Contribution, Decisive, WeighedReminding
from wixkb.explaining.outcome import Outcome, Standing
from wixkb.sketch.naming import listed

_WORTH_TELLING = 0.005


def paragraphs(explanation: Outcome) -> list[str]:
    if explanation.answer.similarity == 0:
        return [f"It has nothing in common with what was learned, so '{explanation.label}' is a mere guess."]
    told = [_verdict(explanation), _comparison(explanation.winner.account)]
    if explanation.rival:
        told.append(_why_not(explanation, explanation.rival))
    return [" ".join(sentences) for sentences in told]


def _verdict(explanation: Outcome) -> Iterator[str]:
    answer, winner = explanation.answer, explanation.winner
    confidence = "over 99%" if answer.confidence > 0.99 else f"{answer.confidence:.0%}"
    standing = f"{confidence} confident" if explanation.rival else "the only label known"
    yield f"The answer is '{answer.label}' ({standing}){', but it is unsure' if answer.unsure else ''}."
    if explanation.is_by_best_match:
        yield f"Its score of {winner.score:.2f} is that of the best match, out of {explanation.weighed} tried."
    else:
        yield f"Its score of {winner.score:.2f} comes from likeness to {_sources(winner)}."
    if explanation.decisive:
        yield f"The decisive part is {explanation.decisive.part}: without it, {_effect(explanation.decisive)}."


def _sources(standing: Standing) -> str:
    main = [each for each in standing.remindings[:2] if each.share > _WORTH_TELLING]
    likenesses = [f"{_named(each, each.variation.replace('as drawn', ''))} ({each.share:.2f})" for each in main]
    if rest := standing.remindings[len(main) :]:
        likenesses.append(f"{len(rest)} {'more' if main else 'that came to mind'} ({sum(e.share for e in rest):.2f})")
    return listed(likenesses)


def _effect(decisive: Decisive) -> str:
    if decisive.lead_without < 0:
        return f"the answer would be '{decisive.label_without}'"
    return f"the lead over the next label would fall from {decisive.lead:.2f} to {decisive.lead_without:.2f}"


def _comparison(account: Account) -> Iterator[str]:
    yield f"It is {_likeness(account)}."
    found = account.correspondences
    if account.figures:
        same = [each for each in found if each.text.startswith(BOTH_HAVE)][:3]
        others = [each for each in found if not each.text.startswith(BOTH_HAVE)][: 1 if same[1:] else 2]
        if same:
            yield f"{BOTH_HAVE}{listed([each.text.removeprefix(BOTH_HAVE)[:-1] for each in same])}."
        yield from (each.text for each in others)
        if more := sum(len(each.parts) for each in found) - sum(len(each.parts) for each in (*same, *others)):
            yield f"{more} more {'parts have counterparts' if more > 1 else 'part has a counterpart'}."
    elif found:
        yield f"Here {listed([f'{each.parts[0]} stands for {each.counterparts[0]}' for each in found], 5)}."
        facts = sorted(dict.fromkeys(fact for each in found for fact in each.shared), key=len, reverse=True)
        yield f"What matches: {listed(facts)}."
    yield from _differences(account)
    if not account.differences:
        yield "Nothing is missing or extra."


def _differences(account: Account) -> Iterator[str]:
    likeliest = sorted(account.differences, key=lambda each: -(each.probability or 0))
    missing, extra = ([each.part for each in likeliest if each.kind == kind] for kind in ("missing", "extra"))
    if missing:
        reason = "or too different to match" if account.figures else "though the likeness suggests it"
        yield f"Missing here, {reason}: {listed(missing, 2)}."
    if extra:
        yield f"Extra here, with no match of its own there: {listed(extra, 2)}."


def _why_not(explanation: Outcome, rival: Standing) -> Iterator[str]:
    yield f"Why not '{rival.label}'?"
    if not rival.remindings:
        yield f"None of its examples was among the {explanation.weighed} that came to mind."
    margin, (first, *rest) = explanation.margin, explanation.contributions
    if margin < _WORTH_TELLING:
        yield f"It scores {rival.score:.2f}, so there is next to nothing between them."
    else:
        then = f", then {_weighed(rest[0])}" if rest and rest[0].margin > _WORTH_TELLING else ""
        yield f"It scores {rival.score:.2f}, which is {margin:.2f} less."
        yield f"What counts most against it is {_weighed(first)}{then}."
    if rest and rest[-1].margin < -_WORTH_TELLING:
        yield f"What counts most for it is {_weighed(rest[-1])}."
    is_closer = rival.account.reminding.similarity > explanation.winner.account.reminding.similarity
    caveat = ", though no single likeness decides" if is_closer and rival.remindings else ""
    yield f"Of that label, the input is {_likeness(rival.account)}{caveat}."
    found, differences = rival.account.correspondences, rival.account.differences
    unlike = [each for each in found if not each.is_alike]
    recut = [] if differences else [each for each in found if len(each.parts) != len(each.counterparts)]
    yield from (each.text for each in (unlike or recut)[:1])
    yield from _differences(rival.account)
    if rival.account.figures and not (unlike or differences):
        yield "Every part has a counterpart, so the difference is in their shapes and arrangement."


def _weighed(contribution: Contribution) -> str:
    return f"{contribution.part}, by {abs(contribution.margin):.2f}"


def _likeness(account: Account) -> str:
    pose = account.figures[1].pose if account.figures else ""
    return f"{account.reminding.similarity:.0%} like {_named(account.reminding, pose)}"


def _named(reminding: WeighedReminding, pose: str) -> str:
    return f"{reminding.name} when {pose}" if pose else reminding.name
