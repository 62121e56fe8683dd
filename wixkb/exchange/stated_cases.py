"""Stated knowledge as cases: a microtheory, a term's neighbourhood or a kept diagram; and which are like a probe."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args

from wixkb.analogy.macfac import CaseLibrary, Reminding
from wixkb.analogy.prolog.rules import RulesSource
from wixkb.cases import Case, Predicate, Term, format_term, stated_facts
from wixkb.cases.graphs import case_of_knowledge
from wixkb.cases.parsing import parse_case
from wixkb.cases.rdf.nodes import Node, atom_node, node_term
from wixkb.cases.stated_facts import Fact
from wixkb.cases.syntax.descriptions import VocabularySource
from wixkb.cases.syntax.krf import matchable
from wixkb.diagrams.diagram import Diagram
from wixkb.diagrams.facts import DIAGRAMS
from wixkb.support.errors import WixkbError, did_you_mean

Among = Literal["microtheories", "terms", "diagrams"]

_LINKS = ("genls", "genlPreds", "genlMt")
_SHORTLIST = 20


class Analogue(NamedTuple):
    """Something that a probe is like."""

    name: str
    reminding: Reminding

    @property
    def inferences(self) -> list[str]:
        """What it suggests about the probe."""
        return self.reminding.mapping.inferences if self.reminding.mapping else []

    def to_json(self) -> dict[str, Any]:
        scores = {"mac_score": self.reminding.mac_score, "fac_score": self.reminding.fac_score}
        return {"name": self.name, **scores, "inferences": self.inferences}


class StatedCases:
    def __init__(self, stated: Mapping[Node, list[Fact]], diagrams: Iterable[Diagram]) -> None:
        self._stated = {graph: rows for graph, rows in stated.items() if not graph.startswith(DIAGRAMS)}
        self._diagrams = {diagram.input: diagram for diagram in diagrams}
        self.hierarchy = stated_facts.hierarchy_of(stated)

    def named(self, name: str, vocabulary: VocabularySource = None) -> Case:
        if name in self._diagrams:
            return self._diagrams[name].to_case()
        node = stated_facts.microtheory_node(name)
        if node in self._stated:
            return self.of_microtheory(node, vocabulary)
        if (term := format_term(node_term(node))) in self._neighbourhoods:
            return self._of_term(term, vocabulary)
        known = [*self._diagrams, *map(stated_facts.microtheory_title, self._stated), *self._neighbourhoods]
        advice = did_you_mean(name, known[:5000], "List its facts with `wixkb fact list`.")
        raise WixkbError(f"This knowledge base has no microtheory, term or kept diagram {name!r}. {advice}")

    def of_microtheory(self, graph: Node, vocabulary: VocabularySource = None) -> Case:
        facts, name = self._facts_in(graph), stated_facts.microtheory_title(graph)
        if not facts:
            raise WixkbError(f"{name} holds no facts to match, only rules or links of the hierarchy.")
        return self._case(facts, name, vocabulary)

    def like(self, probe: Case, among: Among | None, limit: int, rules: RulesSource) -> list[Analogue]:
        """By default, look among things of the probe's own kind."""
        is_diagram = probe.name in self._diagrams or any(
            each.name in ("arrowTo", "onWire") for each in probe.predicates
        )
        among = among or ("terms" if probe.focus else "diagrams" if is_diagram and self._diagrams else "microtheories")
        if among == "terms":
            cases = [self._of_term(term) for term in self._neighbourhoods if not term.startswith('"')]
        elif among == "diagrams":
            cases = [diagram.to_case() for diagram in self._diagrams.values()]
        elif among == "microtheories":
            cases = [self.of_microtheory(graph) for graph in self._stated if self._facts_in(graph)]
        else:
            raise WixkbError(f"There is nothing called {among!r} to look among. Use {' or '.join(get_args(Among))}.")
        cases = [case for case in cases if case.name != probe.name]
        seen = _with_roles if among == "terms" and probe.focus else lambda case: case
        found = CaseLibrary(map(seen, cases), rules=rules).retrieve(seen(probe), limit, shortlist=_SHORTLIST)
        return [Analogue(each.case.name, replace(each, case=cases[each.position], probe=probe)) for each in found]

    def _facts_in(self, graph: Node) -> list[Term]:
        return [fact for fact in matchable(stated_facts.as_terms(self._stated.get(graph, []))) if fact[0] not in _LINKS]

    def _of_term(self, term: str, vocabulary: VocabularySource = None) -> Case:
        case = self._case(list(self._neighbourhoods[term]), term, vocabulary)
        return replace(case, constants=case.constants - {term}, focus=term)

    def _case(self, facts: list[Term], name: str, vocabulary: VocabularySource) -> Case:
        declared = None if vocabulary is None else parse_case(facts, vocabulary, name=name).predicates
        return case_of_knowledge(facts, self.hierarchy, name, declared or ())

    @cached_property
    def _neighbourhoods(self) -> dict[str, dict[Term, None]]:
        """For each term, the facts that have it as an argument, at any depth."""
        found: dict[str, dict[Term, None]] = defaultdict(dict)

        def visit(term: Term, fact: Term) -> None:
            if not isinstance(term, str):
                for argument in term[1:2] if term[0] == "isa" else term[1:]:
                    visit(argument, fact)
            elif not (atom_node(term) or "").startswith('"'):
                found[term][fact] = None

        for rows in self._stated.values():
            for fact in matchable(stated_facts.as_terms(rows)):
                visit(fact, fact)
        return found


def _with_roles(case: Case) -> Case:
    """Mark each predicate with the focus's place in it, so that a speaker does not bring a language to mind."""
    focus, predicates, rows = case.entities.index(str(case.focus)), dict[Predicate, int](), []
    for head, *arguments in case.expressions():
        predicate = case.predicates[head]
        if focus in arguments and not predicate.commutative:
            predicate = predicate._replace(name=f"{predicate.name}/{arguments.index(focus)}")
        rows.append((predicates.setdefault(predicate, len(predicates)), *arguments))
    return Case.from_expressions(case.name, case.entities, tuple(predicates), rows)
