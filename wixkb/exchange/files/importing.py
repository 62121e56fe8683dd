"""Sorting what files hold into examples, settings, sightings and facts, and leaving out what follows from those."""

import logging
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import RdfFormat, parse

from wixkb.cases import format_term, stated_facts
from wixkb.cases.rdf.nodes import BASE_KB, PREFIXES, Node, Triple, node_term, parse_literal
from wixkb.cases.rdf.triples import TEXT
from wixkb.cases.sexpr import error_at
from wixkb.cases.stated_facts import Fact
from wixkb.cases.syntax.krf import in_microtheory, parse_sentence
from wixkb.diagrams.pages import KeptPage
from wixkb.exchange.files.provenance import Placed, Provenance
from wixkb.exchange.files.reading import line_of, read_facts
from wixkb.exchange.view import names, records
from wixkb.exchange.view.graphs import as_nquads
from wixkb.exchange.view.scene_triples import sightings_from
from wixkb.learning.example import KINDS, Example, Kind, Lesson
from wixkb.reasoning.clauses import is_rule, why_not_runnable
from wixkb.scenes.sighting import Sighting
from wixkb.store import facts
from wixkb.store.database import Database
from wixkb.store.derived import stored_settings
from wixkb.store.documents import read_documents, write_document
from wixkb.store.examples import read_examples
from wixkb.store.pages import read_pages, write_page
from wixkb.store.sightings import add_sightings, read_sightings
from wixkb.support.errors import WixkbError

_EXPRESSION = f"<{stated_facts.EXPRESSIONS}"


@dataclass
class Import:
    """All the primary data of some files, read and checked but not yet stored."""

    examples: list[Example] = field(default_factory=list)
    settings: dict[Kind, str] = field(default_factory=dict)
    """JSON, for each kind of example."""
    sightings: list[Sighting] = field(default_factory=list)
    facts: list[tuple[Node, Fact]] = field(default_factory=list)
    pages: list[KeptPage] = field(default_factory=list)
    prefixes: dict[str, str] = field(default_factory=dict)

    def store(self, database: Database, restore: Callable[[list[Example], dict[Kind, str]], Lesson]) -> Imported:
        """Merge it all in one transaction. `restore` replays the examples."""
        with database.writing() as connection:
            lesson = restore(self.examples, self.settings)
            for prefix in sorted(self.prefixes.keys() - read_documents(connection, "prefix").keys() - PREFIXES.keys()):
                write_document(connection, "prefix", prefix, self.prefixes[prefix])
            known = {page.id for page in read_pages(connection)} if self.pages else set()
            for page in self.pages:
                if page.id not in known:  # The base's own boxes stay.
                    write_page(connection, page)
            return Imported(
                len(lesson.added), add_sightings(connection, self.sightings), facts.add(connection, self.facts)
            )

    def runnable_rules(self) -> str:
        """Say how many of its rules can run, if it has any."""
        sentences = (stated_facts.as_sentence(fact) for _, fact in self.facts if fact.startswith("("))
        problems = [why_not_runnable(each) for each in sentences if is_rule(each)]
        first = next(filter(None, problems), None)
        others = f" The others are only stored; the first of them because {first}." if first else ""
        return f"{problems.count(None):,} of its {len(problems):,} rules can run.{others}" if problems else ""

    def extend(self, later: Import) -> None:
        self.examples += later.examples
        self.settings = later.settings | self.settings
        self.sightings += later.sightings
        self.facts += later.facts
        self.pages += later.pages
        self.prefixes = later.prefixes | self.prefixes


class Imported(NamedTuple):
    """How much of an import was new."""

    examples: int
    sightings: int
    facts: int

    def __str__(self) -> str:
        counts = [f"{count:,} {name[: -1 if count == 1 else None]}" for name, count in self._asdict().items() if count]
        return ", ".join(counts) or "nothing new"


def read_import(files: Iterable[str | os.PathLike[str] | Import], microtheory: str | None = None) -> Import:
    """Read files in any format, or other knowledge bases. Facts that name no microtheory go in `microtheory`."""
    found, default = Import(), BASE_KB if microtheory is None else _users_microtheory(microtheory)
    for file in files:
        if isinstance(file, Import):
            found.extend(file)
        elif Path(file).suffix.lower() == ".wixkb":
            found.extend(_read_knowledge_base(Path(file)))
        else:
            found.extend(_read_file(Path(file), default))
    return found


def read_typed_facts(texts: Iterable[str], microtheory: str) -> Import:
    """Read facts that are each one s-expression."""
    found, graph = Import(), _users_microtheory(microtheory)
    for text in texts:
        name, sentence = in_microtheory(parse_sentence(text), None)
        fact = stated_facts.from_sentence(sentence)
        if (triple := stated_facts.as_triple(fact)) and (names.is_own(triple) or _has_expression(triple)):
            raise WixkbError(f"wixkb works out facts like {text[:80]} itself. Say it with a predicate of your own.")
        found.facts.append((graph if name is None else _users_microtheory(format_term(name)), fact))
    return found


def _users_microtheory(name: str) -> Node:
    graph = stated_facts.microtheory_node(name)
    if not name.strip() or graph.startswith(names.OWN_GRAPHS):
        raise WixkbError(f"Facts cannot go in the microtheory {name!r}. Choose a name of your own, such as PetsMt.")
    return graph


def _read_knowledge_base(path: Path) -> Import:
    with closing(Database(path, create=False, upgrade=False)) as database, database.reading() as connection:
        return Import(
            list(read_examples(connection)),
            {kind: text for kind in KINDS if (text := stored_settings(connection, kind))},
            list(read_sightings(connection)),
            [(graph, fact) for graph, rows in facts.by_microtheory(connection).items() for fact in rows],
            read_pages(connection),
            read_documents(connection, "prefix"),
        )


def _read_file(path: Path, default: Node) -> Import:
    stated: list[tuple[Node, Fact]] = []
    about_scenes: list[Triple] = []
    described: dict[Node, list[Triple]] = defaultdict(list)
    provenance, prefixes = Provenance(), dict[str, str]()
    for graph, fact in read_facts(path, provenance.is_routine, prefixes):
        triple = stated_facts.as_triple(fact)
        if provenance.is_stated(graph, fact, triple):
            if not (triple and _has_expression(triple)):
                stated.append((graph, fact))
            elif triple[1] == TEXT:
                stated.append((graph, _sentence_of(triple, path)))
        elif triple and triple[0].startswith(names.SCENE_NODES):
            about_scenes.append(triple)
        elif triple and triple[1] in records.PREDICATES and names.is_record(triple[0]):
            described[triple[0]].append(triple)
        elif triple and triple[:2] == (names.EXPORT, records.VERSION):
            with _blaming(names.EXPORT, path):
                records.require_readable(triple[2])

    examples, settings, pages = _read_records(described, path)
    sightings = _read_sightings(about_scenes, path)
    kept, refused = provenance.settle(examples, bool(sightings))
    if refused:
        raise _not_the_users(refused, path)
    stated += [(graph, fact) for graph, fact in kept if _EXPRESSION not in fact]  # Its sentence says the same.
    if not (stated or examples or sightings):
        logging.getLogger("wixkb").warning("%s holds no facts.", path)
    return Import(
        examples,
        settings,
        sightings,
        [(default if graph == BASE_KB else graph, fact) for graph, fact in stated],
        pages,
        prefixes,
    )


def _not_the_users(placed: Placed, path: Path) -> WixkbError:
    sentence = stated_facts.as_sentence(placed.fact)
    where = f" in {format_term(node_term(placed.graph))}" if placed.graph.startswith(names.OWN_GRAPHS) else ""
    return WixkbError(
        f"{path} states {format_term(sentence)[:200]}{where}. Only wixkb says such things, and works them out from "
        "examples and scenes. Remove it, or say it with a predicate of your own in a microtheory of your own."
    )


def _has_expression(triple: Triple) -> bool:
    return any(node.startswith(_EXPRESSION) for node in triple)


def _sentence_of(triple: Triple, path: Path) -> Fact:
    with _blaming(triple[0], path):
        return stated_facts.from_sentence(parse_sentence(parse_literal(triple[2]).value if triple[2][0] == '"' else ""))


def _read_records(
    described: dict[Node, list[Triple]], path: Path
) -> tuple[list[Example], dict[Kind, str], list[KeptPage]]:
    placed, pages = [], []
    settings: dict[Kind, str] = {}
    for node, triples in described.items():
        with _blaming(node, path):
            if node.startswith(names.EXAMPLE):
                placed.append(records.example_from(triples))
            elif node.startswith(names.PAGE):
                pages.append(records.page_from(triples))
            else:
                settings.update([records.settings_from(triples)])
    return [example for _, example in sorted(placed, key=lambda pair: pair[0])], settings, pages


@contextmanager
def _blaming(node: Node, path: Path) -> Iterator[None]:
    try:
        yield
    except WixkbError as error:
        raise _error_about(node, path, error) from None


def _read_sightings(triples: list[Triple], path: Path) -> list[Sighting]:
    try:
        return sightings_from(parse(as_nquads(triples), RdfFormat.N_QUADS))
    except WixkbError as error:
        raise _error_about(str(error).partition(" ")[0], path, error) from None


def _error_about(node: Node, path: Path, error: WixkbError) -> WixkbError:
    """Return an error at the line where the file first mentions a node, whichever prefix it uses for it."""
    return error_at(path, line_of(path, node.removeprefix("<urn:wixkb:").removesuffix(">")), str(error))
