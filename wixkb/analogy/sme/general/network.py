"""From match hypotheses to kernels.

A *form* is one sound way to pair two items: the pair, and every pair that it needs below it. Commutative predicates
give a pair several forms. A *kernel* is a form that is no other form's argument (Forbus, Ferguson, Lovett and
Gentner, 2017).
"""

from typing import NamedTuple

import numpy as np

from wixkb.analogy.prolog.verdicts import VerdictTable
from wixkb.analogy.sme.general.hypotheses import NOT_JUDGED, TOO_MANY, Hypotheses, propose, survey
from wixkb.analogy.sme.layout import Floats, Ids, layout_of
from wixkb.cases import Case
from wixkb.support.errors import WixkbError
from wixkb.support.jit import jit, jit_inline

MAX_MEMBERS = 1 << 27
"""A limit on the summed sizes of all forms."""
MAX_FORMS = 48
"""How many forms of one pair are listed. Where there are more, a guide says which come first."""

NO_ATTRIBUTES = np.zeros((0, 0))
NO_GUIDE = np.zeros(0, np.int32)

_STEPS_PER_CHOICE = 200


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


class _Forms(NamedTuple):
    members: Ids
    offsets: Ids
    taken_by: Ids
    """The pair that first took each form as an argument, or -1."""
    agreement: Floats
    """How well each form agrees with the guide."""
    last: Ids
    """Pair `p` has the forms from `last[p + 1]` to `last[p]`."""


class _Search(NamedTuple):
    """A depth-first choice of one form for each argument of a pair."""

    choices: Ids
    """A row for each choice: a form, and the position of the target argument that it uses."""
    choice_offsets: Ids
    cursors: Ids
    """The choice after the one that each base argument has made."""
    used: Ids
    """Whether each target argument has been chosen."""
    trail: Ids
    """The pairs chosen so far."""
    marks: Ids
    """How long the trail was before each base argument chose."""
    base_pair: Ids
    target_pair: Ids
    """The number, plus one, of the pair on the trail that holds each slot."""


def build_network(
    base: Case, target: Case, table: VerdictTable, entity_worths: Floats, guide: Ids, all_predicates: bool
) -> tuple[Network, bool]:
    """Return the kernels, and whether some pair has too many forms to list.

    Without a `guide` (each base slot's partner, or -1), such a pair is left out, so that its arguments can find one.
    `entity_worths` is what packed attributes make each entity pair worth. A pair of predicates that have no other
    partner cannot conflict, and is listed only if `all_predicates` is set.
    """
    left, right = layout_of(base, table), layout_of(target, table)
    cells, links, blocks = survey(left, right, table.arrays[0])
    if cells == NOT_JUDGED:
        table.judge(left.numbers, right.numbers)
        cells, links, blocks = survey(left, right, table.arrays[0])
    if cells != TOO_MANY:
        pairs = propose(left, right, *table.arrays, cells, links, blocks, entity_worths, all_predicates)
        room = min(max(2 << (4 * pairs.item_pairs).bit_length(), 4096), MAX_MEMBERS)
        while room <= MAX_MEMBERS:
            count, cut_short, members, starts, ends, worths = _find_kernels(pairs, left.slots, right.slots, guide, room)
            if count != TOO_MANY:
                order = (-worths[:count]).argsort(kind="stable")
                kernels = members, starts[order], ends[order], worths[order]
                numbered = pairs.bases, pairs.targets, pairs.worths, pairs.first_binding
                return Network(*numbered, *kernels, left.slots, right.slots), cut_short
            room *= 2
    raise WixkbError(f"{base.name} and {target.name} can pair in too many ways to search. Match smaller parts of them.")


@jit
def _find_kernels(
    pairs: Hypotheses, base_slots: int, target_slots: int, guide: Ids, room: int
) -> tuple[int, bool, Ids, Ids, Ids, Floats]:
    """List the forms of each pair, arguments first, in `room` members. Return how many are kernels, or `TOO_MANY`."""
    width = 2
    for pair in range(pairs.first_binding):
        width = max(width, pairs.arities[pair] + 2)
    most = room // 2
    last = np.zeros(pairs.item_pairs + 1, np.int32)
    forms = _Forms(
        np.empty(room, np.int32), np.empty(most + 1, np.int32), np.empty(most, np.int32), np.empty(most), last
    )
    rows, slots = np.zeros((4, width), np.int32), np.zeros((4, max(base_slots, target_slots) + 1), np.int32)
    search = _Search(np.empty((most, 2), np.int32), rows[0], rows[1], rows[2], slots[0], rows[3], slots[1], slots[2])
    guided_targets = slots[3]
    for partner in guide:
        guided_targets[partner] = 1  # An unguided slot marks the spare cell at the end.
    forms.offsets[0], cut_short = 0, False

    for pair in range(pairs.item_pairs - 1, -1, -1):
        last[pair] = last[pair + 1]
        listed = _list_choices(pairs, forms, search, pair, len(guide) > 0)
        outcome = _list_forms(pairs, forms, search, pair, listed) if listed >= 0 else listed
        if outcome == TOO_MANY:
            return TOO_MANY, False, last, last, last, forms.agreement
        cut_short |= outcome == 0
        if len(guide):
            for form in range(last[pair + 1], last[pair]):
                forms.agreement[form] = _agreement(pairs, forms, form, guide, guided_targets)
        elif outcome == 0:
            last[pair] = last[pair + 1]
            for choice in range(listed):
                if forms.taken_by[search.choices[choice, 0]] == pair:
                    forms.taken_by[search.choices[choice, 0]] = -1

    starts, ends, worths = np.empty(last[0], np.int32), np.empty(last[0], np.int32), np.zeros(last[0])
    count = 0
    for form in range(last[0]):
        top = forms.members[forms.offsets[form + 1] - 1]
        if forms.taken_by[form] < 0 or (top >= pairs.first_binding and pairs.worths[top] > 0):  # Packed attributes.
            starts[count], ends[count] = forms.offsets[form], forms.offsets[form + 1]
            for at in range(starts[count], ends[count]):
                worths[count] += pairs.worths[forms.members[at]]
            count += 1
    return count, cut_short, forms.members[: forms.offsets[last[0]]], starts, ends, worths


@jit_inline
def _list_choices(pairs: Hypotheses, forms: _Forms, search: _Search, pair: int, guided: bool) -> int:
    """List the forms open to each argument, those nearest the guide first. Return how many; -1 if one has none."""
    listed, link = 0, pairs.link_offsets[pair]
    for position in range(pairs.arities[pair]):
        first = listed
        while link < pairs.link_offsets[pair + 1] and pairs.links[link, 0] == position:
            below = pairs.links[link, 2]
            for form in range(forms.last[below + 1], forms.last[below]):
                if listed == len(search.choices):
                    return TOO_MANY
                at = listed
                while guided and at > first and forms.agreement[search.choices[at - 1, 0]] < forms.agreement[form]:
                    search.choices[at, 0], search.choices[at, 1] = search.choices[at - 1, 0], search.choices[at - 1, 1]
                    at -= 1
                search.choices[at, 0], search.choices[at, 1] = form, pairs.links[link, 1]
                listed += 1
            link += 1
        if listed == first:
            return -1
        search.choice_offsets[position + 1] = listed
    return listed


@jit_inline
def _list_forms(pairs: Hypotheses, forms: _Forms, search: _Search, pair: int, listed: int) -> int:
    """Record each one-to-one way to choose for the pair's arguments. Return 1; 0 if cut short; or `TOO_MANY`."""
    arity, own, length = pairs.arities[pair], pairs.predicate_pairs[pair], 0
    if own:
        search.trail[0], length = own, 1
        search.base_pair[pairs.bases[own]] = search.target_pair[pairs.targets[own]] = own + 1
    position, steps, outcome = 0, _STEPS_PER_CHOICE * (listed + 1), 1
    search.cursors[0], search.marks[0] = 0, length
    while position >= 0:
        while length > search.marks[position]:
            length -= 1
            undone = search.trail[length]
            search.base_pair[pairs.bases[undone]] = search.target_pair[pairs.targets[undone]] = 0
        if position == arity and forms.last[pair] - forms.last[pair + 1] < MAX_FORMS:
            if not _record(forms, search, pair, arity, length):
                return TOO_MANY
        elif position == arity or steps == 0:
            outcome = steps = 0
        elif search.cursors[position] < search.choice_offsets[position + 1]:
            form, facing = search.choices[search.cursors[position], 0], search.choices[search.cursors[position], 1]
            search.cursors[position] += 1
            steps -= 1
            at, fits = forms.offsets[form], not search.used[facing]
            while fits and at < forms.offsets[form + 1]:
                member = forms.members[at]
                at += 1
                if search.base_pair[pairs.bases[member]] != member + 1:
                    fits = search.base_pair[pairs.bases[member]] | search.target_pair[pairs.targets[member]] == 0
                    if fits:
                        search.base_pair[pairs.bases[member]] = search.target_pair[pairs.targets[member]] = member + 1
                        search.trail[length] = member
                        length += 1
            if fits:
                search.used[facing] = 1
                position += 1
                search.cursors[position], search.marks[position] = search.choice_offsets[position], length
            continue
        position -= 1
        if position >= 0:
            search.used[search.choices[search.cursors[position] - 1, 1]] = 0
    if own:
        search.base_pair[pairs.bases[own]] = search.target_pair[pairs.targets[own]] = 0
    return outcome


@jit_inline
def _record(forms: _Forms, search: _Search, pair: int, arity: int, length: int) -> bool:
    """Keep the trail as a form of `pair`, if there is room."""
    form = forms.last[pair]
    start = forms.offsets[form]
    if start + length >= len(forms.members) or form == len(forms.taken_by):
        return False
    for at in range(length):
        forms.members[start + at] = search.trail[at]
    forms.members[start + length], forms.offsets[form + 1], forms.taken_by[form] = pair, start + length + 1, -1
    forms.last[pair] += 1
    for position in range(arity):
        argument = search.choices[search.cursors[position] - 1, 0]
        if forms.taken_by[argument] < 0:
            forms.taken_by[argument] = pair
    return True


@jit_inline
def _agreement(pairs: Hypotheses, forms: _Forms, form: int, guide: Ids, guided_targets: Ids) -> float:
    """Return the share of a form's pairs that the guide holds, less one for each that it rules out."""
    agreement = 0.0
    for at in range(forms.offsets[form], forms.offsets[form + 1]):
        base, target = pairs.bases[forms.members[at]], pairs.targets[forms.members[at]]
        if guide[base] == target:
            agreement += 1 / (forms.offsets[form + 1] - forms.offsets[form])
        elif guide[base] >= 0 or guided_targets[target]:
            agreement -= 1
    return agreement
