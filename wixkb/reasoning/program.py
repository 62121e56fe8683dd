"""All that Prolog is told: facts, rules and the hierarchy."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from wixkb.cases import format_term, stated_facts
from wixkb.cases.rdf.hierarchy import Hierarchy
from wixkb.cases.rdf.nodes import GENL_MT, Node, Triple
from wixkb.cases.stated_facts import Fact
from wixkb.cases.syntax.krf import Sentence
from wixkb.reasoning.clauses import CannotRun, Clause, Indicator, clauses_of, heads_in, is_rule
from wixkb.reasoning.prolog_terms import as_prolog, name_of, node_name, node_text


class Rule(NamedTuple):
    clause: Clause
    microtheory: str
    """As Prolog text."""
    text: str

    def as_prolog(self, number: int) -> str:
        return f"rule({self.clause.head}, {self.clause.body}, {self.microtheory}, {number})"


@dataclass
class Program:
    facts: list[tuple[str, str]] = field(default_factory=list)
    """Each with its microtheory, as Prolog text."""
    rules: list[Rule] = field(default_factory=list)
    stated: set[Indicator] = field(default_factory=set)
    names: dict[str, str] = field(default_factory=dict)
    """What to call the symbols of diagrams in English."""

    functions: set[str] = field(default_factory=set)
    """The heads of the facts that are no mere triples, at any depth."""

    def __add__(self, other: Program) -> Program:
        return Program(
            self.facts + other.facts,
            self.rules + other.rules,
            self.stated | other.stated,
            self.names | other.names,
            self.functions | other.functions,
        )

    def add_stored(self, graph: Node, facts: Iterable[Fact]) -> None:
        microtheory = microtheory_text(graph)
        for fact in facts:
            if (triple := stated_facts.as_triple(fact)) and triple[1] != GENL_MT:
                self.add_triple(microtheory, triple)
            else:
                self.add(microtheory, stated_facts.as_sentence(fact))

    def add_triple(self, microtheory: str, triple: Triple) -> None:
        subject, predicate, value = map(node_text, triple)
        self.facts.append((f"{predicate}({subject}, {value})", microtheory))
        self.stated.add((node_name(triple[1]), 2))

    def add(self, microtheory: str, sentence: Sentence) -> None:
        """A rule that cannot run is left out, and so is a sentence with no predicate at its head."""
        if is_rule(sentence):
            try:
                self.rules += [Rule(clause, microtheory, format_term(sentence)) for clause in clauses_of(sentence)]
            except CannotRun:
                return
        elif (
            isinstance(head := sentence[0], str)
            and (text := as_prolog(sentence if sentence[1:] else head))[0] not in '["-0123456789'
        ):
            self.facts.append((text, microtheory))
            self.stated.add((name_of(head), len(sentence) - 1))
            self.functions.update(heads_in(sentence))

    def reached_from(self, calls: Iterable[Indicator], hierarchy: Hierarchy) -> set[Indicator]:
        """Return the predicates that answering these may call."""
        callees: dict[str, set[Indicator]] = defaultdict(set)
        for rule in self.rules:
            callees[rule.clause.concludes[0]] |= rule.clause.calls
        for general, specific, _ in hierarchy.implications():
            callees[node_name(general)].add((node_name(specific), 2))
        reached, frontier = set(calls), list(calls)
        while frontier:
            frontier += (fresh := callees[frontier.pop()[0]] - reached)
            reached |= fresh
        return reached

    def defined(self, hierarchy: Hierarchy) -> set[Indicator]:
        implied = {(node_name(general), 2) for general, _, _ in hierarchy.implications()}
        return self.stated | implied | {rule.clause.concludes for rule in self.rules}

    def rules_text(self, hierarchy: Hierarchy, given: Iterable[str]) -> str:
        """Leave out the rules that need what nothing gives. In an ontology that is most, and trying them is slow."""
        implied = [(node_name(general), node_name(specific)) for general, specific, _ in hierarchy.implications()]
        live, size = {*given, *self.functions, *(name for name, _ in self.stated), "genls", "genlPreds", "genlMt"}, 0
        while size < len(live):
            size = len(live)
            live.update(*(rule.clause.gives for rule in self.rules if rule.clause.needs <= live))
            live.update([general for general, specific in implied if specific in live])
        return f"[{', '.join(rule.as_prolog(n) for n, rule in enumerate(self.rules) if rule.clause.needs <= live)}]"

    def links(self, hierarchy: Hierarchy) -> Iterator[str]:
        """Yield the hierarchy as `prover.pl` takes it."""
        for link, specific, general in hierarchy.links():
            text = microtheory_text if link == GENL_MT else node_text
            yield f"link({node_text(link)}, {text(specific)}, {text(general)})"
        arities = defaultdict(set)
        for name, arity in self.stated | {rule.clause.concludes for rule in self.rules}:
            arities[name].add(arity)
        for general, specific, is_flipped in hierarchy.implications():
            for arity in {2} if is_flipped else ({2} | arities[node_name(specific)]) - {0}:
                places = [f"V{place}" for place in range(arity)]
                ours, theirs = ", ".join(places[:: -1 if is_flipped else 1]), ", ".join(places)
                yield f"implies({node_text(general)}({ours}), {node_text(specific)}({theirs}))"


def microtheory_text(graph: Node) -> str:
    return as_prolog(stated_facts.microtheory_name(graph))
