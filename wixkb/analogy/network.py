"""Instantiating Prolog's verdicts: every match hypothesis between two cases, gathered into kernels.

A *form* is one sound way to pair two items: the pair, and every pair that it needs below it. Commutative predicates
give a pair several forms. A *kernel* is a form that is no other form's argument (Forbus, Ferguson, Lovett and
Gentner, 2017).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.layout import Ids, Layout, layout_of
from wixkb.analogy.verdicts import ANY_ORDER, PAIRS, REVERSED, SEED, VerdictTable
from wixkb.cases import Case
from wixkb.compiled import kernel
from wixkb.errors import WixkbError

MAX_HYPOTHESES = 20_000_000
MAX_MEMBERS = 200_000_000
MAX_FORMS = 48
"""How many forms of one pair are listed. Beyond that, a guide mapping says which come first."""

NO_ATTRIBUTES = np.zeros((0, 0))
NO_GUIDE = np.zeros(0, np.int32)

_STEPS_PER_CHOICE = 200
_NOT_JUDGED, _TOO_MANY = -1, -2

Floats = NDArray[np.float64]


class Network(NamedTuple):
    """Numbered pairs of slots, and the kernels over them, heaviest first."""

    bases: Ids
    targets: Ids
    worths: Floats
    """What each pair adds to the score of any mapping that holds it."""
    first_binding: int
    """The pairs from this one on are *bindings*: pairs of entities or of predicates, which decide all the rest."""
    members: Ids
    starts: Ids
    ends: Ids
    """Kernel `k` holds the pairs `members[starts[k]:ends[k]]`; its top pair is the last."""
    kernel_worths: Floats
    base_slots: int
    target_slots: int


def build_network(
    base: Case, target: Case, table: VerdictTable, entity_worths: Floats, guide: Ids, all_predicates: bool
) -> tuple[Network, bool]:
    """Return the kernels, and whether some pair has more than `MAX_FORMS` forms.

    Without a `guide` (each base slot's partner, or -1), such a pair is left out, so that its arguments can find one.
    `entity_worths` is what packed attributes make each entity pair worth. A pair of predicates that have no other
    partner cannot conflict, and is listed only if `all_predicates` is set.
    """
    left, right = layout_of(base, table), layout_of(target, table)
    count, verdicts, blocks, numbering, bases, targets, worths = _propose(left, right, *table.arrays, entity_worths)
    if count == _NOT_JUDGED:
        table.judge(left.numbers, right.numbers)
        return build_network(base, target, table, entity_worths, guide, all_predicates)
    slots = len(left.shape_of) + len(base.predicates), len(right.shape_of) + len(target.predicates)
    room = 8 * count + 4096
    while count != _TOO_MANY and room <= MAX_MEMBERS:
        total, cut_short, first_binding, members, starts, ends, kernel_worths = _find_kernels(
            left, right, *slots, verdicts, blocks, numbering, bases, targets, worths, count, guide, all_predicates, room
        )
        if total != _TOO_MANY:
            order = (-kernel_worths).argsort(kind="stable")
            pairs = bases[:total], targets[:total], worths[:total], first_binding
            return Network(*pairs, members, starts[order], ends[order], kernel_worths[order], *slots), cut_short
        room = min(4 * room, MAX_MEMBERS + (room == MAX_MEMBERS))
    raise WixkbError(f"{base.name} and {target.name} can pair in too many ways to search. Match smaller parts of them.")


@kernel
def _propose(
    base: Layout, target: Layout, known: NDArray[np.uint8], scores: Floats, entity_worths: Floats
) -> tuple[int, NDArray[np.uint8], Ids, Ids, Ids, Ids, Floats]:
    """Number the seeds and the pairs of their arguments, parents first.

    Only shapes that may pair have a block in `numbering`, which holds each pair's number plus one.
    """
    shapes = len(base.numbers), len(target.numbers)
    verdicts, blocks = np.zeros(shapes, np.uint8), np.zeros(shapes, np.int32)
    size = spare = count = 0
    for left in range(shapes[0]):
        for right in range(shapes[1]):
            verdicts[left, right] = known[base.numbers[left], target.numbers[right]]
            if verdicts[left, right] == 0:
                count = _NOT_JUDGED
            elif verdicts[left, right] & PAIRS:
                blocks[left, right] = size
                size += _shape_size(base, left) * _shape_size(target, right)
                spare += 1  # Room for the pair of their predicates.
    if size > MAX_HYPOTHESES:
        count = _TOO_MANY
    if count:
        size = 0
    numbering = np.zeros(size, np.int32)
    bases, targets, worths = np.empty(size + spare, np.int32), np.empty(size + spare, np.int32), np.empty(size + spare)
    if count:
        return count, verdicts, blocks, numbering, bases, targets, worths

    for b in range(len(base.shape_of) - 1, -1, -1):
        left = base.shape_of[b]
        for right in range(shapes[1]):
            verdict = verdicts[left, right]
            if not verdict & PAIRS:
                continue
            row = blocks[left, right] + base.rank[b] * _shape_size(target, right)
            worth = scores[base.numbers[left], target.numbers[right]] * base.weights[b]
            for rank in range(_shape_size(target, right) - 1, -1, -1):
                t = target.by_shape[target.shape_offsets[right] + rank]
                attributes = entity_worths[b, t] if left == 0 and len(entity_worths) else 0.0
                if not (verdict & SEED or numbering[row + rank] or attributes > 0):
                    continue
                bases[count], targets[count], worths[count] = b, t, worth + attributes
                count += 1
                numbering[row + rank] = count
                arity = base.offsets[b + 1] - base.offsets[b]
                for position in range(arity):
                    first, last = _facing(verdict, position, arity)
                    for other in range(first, last):
                        below = base.arguments[base.offsets[b] + position], target.arguments[target.offsets[t] + other]
                        cell = _cell(base, target, verdicts, blocks, below[0], below[1])
                        if cell >= 0:
                            numbering[cell] = 1  # Wanted; it is numbered when the loop reaches it.
    return count, verdicts, blocks, numbering, bases, targets, worths


@kernel
def _shape_size(case: Layout, shape: int) -> int:
    return case.shape_offsets[shape + 1] - case.shape_offsets[shape]


@kernel
def _facing(verdict: int, position: int, arity: int) -> tuple[int, int]:
    """Return the range of the target's argument positions that may face one of the base's."""
    if verdict & ANY_ORDER:
        return 0, arity
    other = arity - 1 - position if verdict & REVERSED else position
    return other, other + 1


@kernel
def _cell(base: Layout, target: Layout, verdicts: NDArray[np.uint8], blocks: Ids, b: int, t: int) -> int:
    left, right = base.shape_of[b], target.shape_of[t]
    cell = blocks[left, right] + base.rank[b] * _shape_size(target, right) + target.rank[t]
    return cell if verdicts[left, right] & PAIRS else -1


@kernel
def _pair_predicates(
    base: Layout, target: Layout, verdicts: NDArray[np.uint8], bases: Ids, targets: Ids, count: int, every: bool
) -> tuple[Ids, int]:
    """Number the contested pairs of predicates from `count` on. Return them by shape pair, or 0, and the total."""
    contested, number_of = np.zeros(verdicts.shape, np.int32), np.zeros(verdicts.shape, np.int32)
    last = np.zeros((2, max(base.predicate_of_shape.max(), target.predicate_of_shape.max()) + 1), np.int32)
    rivals = np.zeros(last.shape, np.int32)
    for pair in range(count):
        contested[base.shape_of[bases[pair]], target.shape_of[targets[pair]]] = 1
    by_predicates = np.zeros((last.shape[1], last.shape[1]), np.int32)
    for numbering in range(2):  # The first round counts each predicate's partners.
        for left in range(1, len(verdicts)):
            for right in range(1, verdicts.shape[1]):
                if not contested[left, right]:
                    continue
                p, q = base.predicate_of_shape[left], target.predicate_of_shape[right]
                if not numbering:
                    rivals[0, p] += last[0, p] != q + 1
                    rivals[1, q] += last[1, q] != p + 1
                    last[0, p], last[1, q] = q + 1, p + 1
                elif every or rivals[0, p] > 1 or rivals[1, q] > 1:
                    if not by_predicates[p, q]:
                        bases[count], targets[count] = len(base.shape_of) + p, len(target.shape_of) + q
                        by_predicates[p, q] = count
                        count += 1
                    number_of[left, right] = by_predicates[p, q]
    return number_of, count


@kernel
def _find_kernels(
    base: Layout,
    target: Layout,
    base_slots: int,
    target_slots: int,
    verdicts: NDArray[np.uint8],
    blocks: Ids,
    numbering: Ids,
    bases: Ids,
    targets: Ids,
    worths: Floats,
    count: int,
    guide: Ids,
    all_predicates: bool,
    room: int,
) -> tuple[int, bool, int, Ids, Ids, Ids, Floats]:
    """List the forms of each pair, arguments first, by a depth-first choice of one form for each argument."""
    predicate_pairs, total = _pair_predicates(base, target, verdicts, bases, targets, count, all_predicates)
    for pair in range(count, total):
        worths[pair] = 0.0
    widest = 0
    for b in range(len(base.shape_of)):
        widest = max(widest, base.offsets[b + 1] - base.offsets[b])
    members, form_offsets = np.empty(room, np.int32), np.empty(room // 2 + 2, np.int32)
    used_by = np.empty(room // 2 + 2, np.int32)  # The pair that first took each form as an argument, or -1.
    agreement = np.empty(room // 2 + 2 if len(guide) else 0)
    forms_end = np.zeros(count + 1, np.int32)  # Pair `p` has the forms from `forms_end[p + 1]` to `forms_end[p]`.
    held = np.zeros((2, max(base_slots, target_slots)), np.int32)  # The number, plus one, of each slot's pair.
    guided = np.zeros(target_slots, np.int32)
    for b in range(len(guide)):
        if guide[b] >= 0:
            guided[guide[b]] = 1
    trail = np.zeros(base_slots + 1, np.int32)
    choice_forms, choice_positions = np.empty(room // 2, np.int32), np.empty(room // 2, np.int32)
    choices, cursor = np.zeros(widest + 2, np.int32), np.zeros(widest + 2, np.int32)
    marks, taken = np.zeros(widest + 2, np.int32), np.zeros(widest + 2, np.int32)
    forms, first_binding, cut_short = 0, count, False
    form_offsets[0] = 0

    for pair in range(count - 1, -1, -1):
        b, t = bases[pair], targets[pair]
        left, right = base.shape_of[b], target.shape_of[t]
        arity, first_form, listed = base.offsets[b + 1] - base.offsets[b], forms, 0
        forms_end[pair] = forms
        if left == 0:
            first_binding = pair
        complete = True
        for position in range(arity):
            first, last = _facing(verdicts[left, right], position, arity)
            for other in range(first, last):
                below = base.arguments[base.offsets[b] + position], target.arguments[target.offsets[t] + other]
                cell = _cell(base, target, verdicts, blocks, below[0], below[1])
                if cell < 0:
                    continue
                for form in range(forms_end[numbering[cell]], forms_end[numbering[cell] - 1]):
                    if listed == len(choice_forms):
                        return _TOO_MANY, False, 0, members, members, members, worths
                    at = listed
                    while len(guide) and at > choices[position] and agreement[choice_forms[at - 1]] < agreement[form]:
                        choice_forms[at], choice_positions[at] = choice_forms[at - 1], choice_positions[at - 1]
                        at -= 1
                    choice_forms[at], choice_positions[at] = form, other
                    listed += 1
            choices[position + 1] = listed
            if listed == choices[position]:
                complete = False
                break
        if not complete:
            continue

        depth = 0
        if predicate_pairs[left, right]:
            trail[0], depth = predicate_pairs[left, right], 1
            held[0, bases[trail[0]]] = held[1, targets[trail[0]]] = trail[0] + 1
        position, steps = 0, _STEPS_PER_CHOICE * (listed + 1)
        cursor[0], marks[0] = 0, depth
        while position >= 0:
            while depth > marks[position]:
                depth -= 1
                held[0, bases[trail[depth]]] = held[1, targets[trail[depth]]] = 0
            if position == arity and forms - first_form < MAX_FORMS:
                start = form_offsets[forms]
                if start + depth >= room or forms >= room // 2:
                    return _TOO_MANY, False, 0, members, members, members, worths
                trail[depth] = pair
                votes = 0.0
                for index in range(depth + 1):
                    member = members[start + index] = trail[index]
                    if len(guide) and guide[bases[member]] == targets[member]:
                        votes += 1.0 / (depth + 1)
                    elif len(guide) and (guide[bases[member]] >= 0 or guided[targets[member]]):
                        votes -= 1.0
                if len(guide):
                    agreement[forms] = votes
                used_by[forms], form_offsets[forms + 1] = -1, start + depth + 1
                forms += 1
                for index in range(arity):
                    if used_by[choice_forms[cursor[index] - 1]] < 0:
                        used_by[choice_forms[cursor[index] - 1]] = pair
            elif position == arity or steps <= 0:
                cut_short, steps = True, 0
            elif cursor[position] < choices[position + 1]:
                choice = cursor[position]
                cursor[position] += 1
                steps -= 1
                fits = not taken[choice_positions[choice]]
                index, end = form_offsets[choice_forms[choice]], form_offsets[choice_forms[choice] + 1]
                while fits and index < end:
                    member = members[index]
                    index += 1
                    if held[0, bases[member]] != member + 1:
                        fits = not (held[0, bases[member]] or held[1, targets[member]])
                        if fits:
                            held[0, bases[member]] = held[1, targets[member]] = member + 1
                            trail[depth] = member
                            depth += 1
                if fits:
                    taken[choice_positions[choice]] = 1
                    position += 1
                    cursor[position], marks[position] = choices[position], depth
                continue
            position -= 1
            if position >= 0:
                taken[choice_positions[cursor[position] - 1]] = 0
        if depth:
            held[0, bases[trail[0]]] = held[1, targets[trail[0]]] = 0
        if steps <= 0 and not len(guide):
            forms = first_form
            for form in choice_forms[:listed]:
                if used_by[form] == pair:
                    used_by[form] = -1
        forms_end[pair] = forms

    starts, ends, kernel_worths = np.empty(forms, np.int32), np.empty(forms, np.int32), np.zeros(forms)
    kernels = 0
    for form in range(forms):
        top = members[form_offsets[form + 1] - 1]
        if used_by[form] < 0 or (top >= first_binding and worths[top] > 0):  # Packed attributes are roots.
            starts[kernels], ends[kernels] = form_offsets[form], form_offsets[form + 1]
            for member in members[starts[kernels] : ends[kernels]]:
                kernel_worths[kernels] += worths[member]
            kernels += 1
    return total, cut_short, first_binding, members, starts[:kernels], ends[:kernels], kernel_worths[:kernels]
