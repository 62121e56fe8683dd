"""Graphs as a file that plain `swipl` runs. Facts are arguments of `ist/2`, so that none can be a directive."""

import re
from collections.abc import Iterable, Iterator

from wixkb.cases import stated_facts
from wixkb.cases.rdf.hierarchy import Hierarchy
from wixkb.cases.sexpr import read_text
from wixkb.exchange.view.graphs import Graph
from wixkb.exchange.view.names import OWN_GRAPHS
from wixkb.reasoning.clauses import is_rule, why_not_runnable
from wixkb.reasoning.program import Program, microtheory_text
from wixkb.reasoning.prolog_terms import as_prolog
from wixkb.support.resources import resource_folder

_HEADER = """% ist(Microtheory, Fact): Fact is stated in Microtheory.
% Call a predicate by its own name to have rules followed too.
:- encoding(utf8).
:- dynamic(ist/2).
"""
_PROVER = """% The prover, which is read from here as a module of its own.
:- prolog_load_context(stream, Here), load_files(wixkb_prover, [stream(Here), imports([])]).
"""


def prolog_texts(graphs: Iterable[Graph]) -> Iterator[str]:
    yield _HEADER
    program, stated = Program(), []
    for graph in graphs:
        microtheory = microtheory_text(graph.name)
        for sentence in graph.sentences():
            if not graph.name.startswith(OWN_GRAPHS):
                program.add(microtheory, sentence)
                stated.append(stated_facts.from_sentence(sentence))
            if not is_rule(sentence) or why_not_runnable(sentence):
                yield f"ist({microtheory}, {as_prolog(sentence if sentence[1:] else sentence[0])}).\n"
        yield "\n"
    pure, prover, standalone = (
        read_text(resource_folder("rules") / f"{name}.pl") for name in ("pure", "prover", "standalone")
    )
    yield _PROVER + prover.replace(":- use_module(pure).\n", pure.partition("\n")[2]) + standalone + "end_of_file.\n\n"
    yield ":- style_check(-singleton).\n"
    for number, rule in enumerate(program.rules):
        comment = re.sub(r"[^ -~]", " ", rule.text)
        yield f"% {comment}\n:- prover:add_rule({rule.as_prolog(number)}).\n"
    links = ",\n    ".join(program.links(Hierarchy(stated_facts.links(stated))))
    yield f":- prover:load_links([{links}]).\n:- prover:stand_alone.\n"
