"""The front door: one object that learns, answers, explains and keeps what it was taught."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import batched
from pathlib import Path
from sqlite3 import Connection
from typing import Any, Self

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.prolog.rules import RulesSource
from wixkb.analogy.sage import GeneralizationPool
from wixkb.cases import Case
from wixkb.cases.syntax.descriptions import VocabularySource
from wixkb.diagrams.annotations import boxed_apart
from wixkb.diagrams.graph import Symbol
from wixkb.ink import Drawing, Picture, split_page
from wixkb.ink.sources.in_hand import page_of
from wixkb.inputs import (
    Given,
    Subject,
    as_subjects,
    content_of,
    is_path,
    labels_for,
    one_subject,
    source_name,
    teaching_problem,
)
from wixkb.learning.answer import Answer
from wixkb.learning.example import KINDS, Content, Example, Kind, Lesson, kind_of
from wixkb.learning.labels import Label
from wixkb.learning.memory import Memory
from wixkb.learning.options import Options
from wixkb.learning.retrieval import LabelledReminding, retrieve
from wixkb.learning.settings import Settings
from wixkb.store import examples as example_table
from wixkb.store.database import Database
from wixkb.store.pages import count_pages, read_pages
from wixkb.stored_memory import StoredMemory
from wixkb.support.cluster import Cluster, Workers
from wixkb.support.errors import WixkbError
from wixkb.support.progress import Progress, silent
from wixkb.support.threads import single_threaded_blas
from wixkb.support.version import FORMAT_VERSION
lazy from wixkb.cases.graphs import case_of_graph
lazy from wixkb.corrections import Corrections
lazy from wixkb.diagrams.diagram import Diagram
lazy from wixkb.diagrams.pages import BoxedPage, KeptPage
lazy from wixkb.exchange.files.importing import Import, Imported, read_import, read_typed_facts
lazy from wixkb.exchange.gateway import Exchange
lazy from wixkb.exchange.kept_diagrams import keep, kept_diagrams
lazy from wixkb.exchange.sparql.cache import forgetting
lazy from wixkb.exchange.sparql.queries import QueryResponse
lazy from wixkb.exchange.sparql.results import as_rdflib
lazy from wixkb.exchange.stated_cases import Among, Analogue
lazy from wixkb.explaining import Explanation, Habit, Rival, explain, habits, rivals
lazy from wixkb.learning.review import LabelReview, review
lazy from wixkb.page_memory import PageMemory, Reading
lazy from wixkb.reasoning.answers import Answers
lazy from wixkb.scene_memory import SceneMemory
lazy from wixkb.scenes import SeenPage

_BATCH = 2048


class KnowledgeBase:
    """A knowledge base file or, with no path, one in memory. Threads and processes may share a file.

    >>> import numpy as np
    >>> dash, bar = np.pad(np.ones((2, 30)), 14), np.pad(np.ones((30, 2)), 14)
    >>> with KnowledgeBase() as kb:
    ...     _ = kb.learn([dash, bar], ["minus", "one"])
    ...     kb.classify([np.pad(np.ones((5, 90)), 9)])[0].label
    'minus'
    """

    def __init__(
        self, path: str | os.PathLike[str] | None = None, *, create: bool = True, scheduler: str | None = None
    ) -> None:
        self._workers = Workers() if scheduler is None else Cluster(scheduler)
        self.database = Database(path, create=create)
        self._stored = {kind: StoredMemory(self.database, kind, self._workers) for kind in KINDS}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def path(self) -> Path | None:
        return self.database.path

    def close(self) -> None:
        if "_exchange" in vars(self):
            self._exchange.stop()
        self.database.close()
        self._workers.close()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy of a knowledge base in memory has its own contents; a copy of a file's opens the same file."""
        return KnowledgeBase, (self.database.path,), None if self.database.path else self.database.snapshot()

    def __setstate__(self, snapshot: bytes) -> None:
        self.database.adopt(snapshot)

    # Teaching

    def learn(
        self,
        examples: Given | Iterable[Given | BoxedPage],
        labels: Label | Iterable[Label] | None = None,
        *,
        progress: Progress = silent,
        **options: Any,
    ) -> Lesson:
        """Learn pictures, boxed pages or relational cases: all of them or, if one is unusable, none.

        `labels` has one for each, or is one for all; without it, files take the names of their folders, and pages
        those of their boxes. `options` are those of `Options`, such as `preset="paper"`. They overrule the knowledge
        base's own choices from now on.
        """
        fixed, (pages, others) = Options(**options), boxed_apart(examples, is_labelled=labels is not None)
        subjects = as_subjects(others)
        given = labels_for(subjects, labels)
        if problem := next(filter(None, map(teaching_problem, subjects)), None):
            raise WixkbError(problem)
        if not pages:
            return self._learn(subjects, given, fixed, progress)
        opened = self._pages.opened(pages, progress)
        drawings = [*page.drawings for page in opened]
        with forgetting(self.database) as connection:
            with self._corrections.following_deletions(connection):
                self._pages.store(connection, opened)
            lesson = self._learn([*subjects, *drawings], [*given, *labels_for([*drawings], None)], fixed, progress)
        progress("Learning to find them", 0, None)
        self._pages.reader()
        return replace(lesson, pages=len(opened))

    def _learn(self, subjects: list[Subject], labels: list[Label], fixed: Options, progress: Progress) -> Lesson:
        integers = {str(label) for label in labels if isinstance(label, int)}
        taught = (
            (content_of(each), str(label), source_name(each)) for each, label in zip(subjects, labels, strict=True)
        )
        with self.database.writing() as connection:
            before = self._memories()
            lesson = example_table.add_examples(connection, taught)
            for kind in {kind_of(content_of(subject)) for subject in subjects} or KINDS:
                self._stored[kind].learn(connection, before[kind], lesson.added, fixed, integers, progress)
        _report_conflicts(lesson)
        return lesson

    def restore(self, examples: Iterable[Example], settings: Mapping[Kind, str]) -> Lesson:
        """Replay exported examples, given each kind's settings as JSON. A kind that is new here adopts them."""
        exported = {kind: Settings.from_json(text) for kind, text in settings.items()}
        taught = [(example.content, example.label, example.source) for example in examples]
        with self.database.writing() as connection:
            before = self._memories() if taught else {}
            lesson = example_table.add_examples(connection, taught)
            for kind, memory in before.items():
                self._stored[kind].restore(connection, memory, lesson.added, exported.get(kind))
        _report_conflicts(lesson)
        return lesson

    def forget(
        self, *, label: Label | None = None, example: str | Iterable[str] | None = None, diagram: str | None = None
    ) -> int:
        """Erase a label's examples, examples or boxed pages by their ids, or a kept diagram. Returns how many went.

        All that was learned from them goes too.
        """
        if [label, example, diagram].count(None) != 2:
            raise WixkbError("Say what to forget: one of a label, an example and a diagram.")
        if diagram is not None:
            return self._corrections.forget_diagram(diagram)
        if example is not None:
            return self._corrections.forget_examples([example] if isinstance(example, str) else dict.fromkeys(example))
        return self._corrections.forget_label(str(label))

    def rename(self, label: Label, new_label: Label) -> None:
        """Give a label another name, in the facts about it too. If that is taken, the two become one."""
        self._corrections.rename(label, new_label)

    def relabel(self, example_id: str, label: Label) -> str:
        """Move one example to another label, and return its new id."""
        return self._corrections.rename(self.example(example_id).label, label, only=example_id)[example_id]

    @cached_property
    def _corrections(self) -> Corrections:
        return Corrections(self.database, self._stored)

    # Asking

    def classify(self, inputs: Given | Iterable[Given]) -> list[Answer]:
        """Return an answer for each picture or relational case."""
        return [answer for _, answer in self.answers(as_subjects(inputs))]

    def answers(self, subjects: Iterable[Subject]) -> Iterator[tuple[Subject, Answer]]:
        """Classify a stream, such as `read_subjects` gives, holding only a few batches of it at a time."""
        waiting: list[Sequence[Subject]] = []

        def jobs() -> Iterator[list[Content]]:
            for batch in batched(subjects, _BATCH):
                waiting.append(batch)
                yield [content_of(subject) for subject in batch]

        memories = self._memories()
        for answers in self._workers.map(_classify, memories, jobs()):
            for subject, answer in zip(waiting.pop(0), answers, strict=True):
                yield subject, memories["drawing"].vetted(answer, subject) if isinstance(subject, Drawing) else answer

    @single_threaded_blas
    def explain(self, picture: Given | Symbol, against: Label | None = None) -> Explanation:
        """Say why a picture, a case or a diagram's symbol gets its label, and not `against` or the runner-up."""
        if isinstance(picture, Symbol):
            if picture.drawing is None:
                raise WixkbError(f"{picture.name} has no ink to explain. Read its page again.")
            against = picture.label if against is None else against
            picture = picture.drawing
        subject = one_subject(picture)
        with self._reading() as connection:
            rival = None if against is None else example_table.find_label(connection, str(against))
            return explain(_taught(self.memory(kind_of(content_of(subject)))), subject, self.example, rival)

    @single_threaded_blas
    def rivals(self, label: Label) -> list[Rival]:
        """Return up to three labels that are most like this one, each with what tells the two apart."""
        with self._reading() as connection:
            stored = example_table.find_label(connection, str(label))
            return rivals(self._memory_of(stored), stored, self.examples)

    @single_threaded_blas
    def review(self) -> dict[str, LabelReview]:
        """Say how each label does when its examples are left out in turn, and which of them look mislabelled."""
        with self._reading():
            memories, examples = self._memories(), self.examples()
        reviews = (
            review(memory, [each for each in examples if each.kind == kind]) for kind, memory in memories.items()
        )
        return {label: each for found in reviews for label, each in found.items()}

    def habits(self, of: Label | Generalization) -> list[Habit]:
        """Say in plain words what most examples of a label, or of one of its generalisations, have."""
        with self._reading():
            examples = [*map(self.example, of.members)] if isinstance(of, Generalization) else self.examples(of)
            return habits(self._memory_of(examples[0].label), examples) if examples else []

    def retrieve(self, probe: Given, limit: int = 3, *, rules: RulesSource = None) -> list[LabelledReminding]:
        """Return the generalisations and examples that a picture or case is most like, by MAC/FAC, best first."""
        content = content_of(one_subject(probe))
        with self._reading():
            return retrieve(_taught(self.memory(kind_of(content))), content, self.example, limit, rules)

    def encode(self, picture: Given) -> Case:
        """Return the case that this knowledge base makes of a picture, with all its levels."""
        subject = one_subject(picture)
        return self.memory(kind_of(content_of(subject))).describe(content_of(subject), source_name(subject)).whole()

    def see(self, picture: Picture) -> SeenPage:
        """Recognise each drawing on a page, select the scene from them all, and revise their labels by it.

        Drawings that are joined up, or of a kind that was taught from boxed pages, are found as by `read`.
        """
        with self.database.reading() as connection:
            drawings = [] if count_pages(connection) else split_page(picture)
        answers = self.classify(drawings)
        if len(drawings) < 2 and all(each.doubt == "stranger" for each in answers) and not isinstance(picture, Drawing):
            symbols = self.read(picture).symbols
            if not drawings or sum(not symbol.unsure for symbol in symbols) > 1:
                drawings = [symbol.drawing for symbol in symbols if symbol.drawing]
                answers = self.classify(drawings)
        page = self.scenes.rerank([each.confidences if each.confidence else {each.label: 1e-9} for each in answers])
        placed = [seen._replace(box=drawing.box) for seen, drawing in zip(page.objects, drawings, strict=True)]
        return page._replace(objects=placed)

    @cached_property
    def scenes(self) -> SceneMemory:
        return SceneMemory(self.database)

    # Whole pages

    def read(self, page: Picture) -> Diagram:
        """Return a page's symbols, with the arrows and wires between them."""
        source = os.fspath(page) if is_path(page) else "picture"
        return self._pages.reader().read(page_of(page), source)

    def readings(self, pages: Iterable[str | os.PathLike[str] | BoxedPage]) -> Iterator[Reading]:
        """Read a stream of files, folders and archives. Yields each diagram with its page, or why there is none."""
        return self._pages.readings(pages)

    def keep(self, *diagrams: Diagram) -> list[str]:
        """Store diagrams, for queries and exports, and return their names."""
        with self.database.writing() as connection:
            return keep(connection, diagrams)

    def diagrams(self) -> list[Diagram]:
        """Return the kept diagrams. Each one's `input` is its name."""
        with self.database.reading() as connection:
            return list(kept_diagrams(connection).values())

    def pages(self) -> list[KeptPage]:
        """Return the boxed pages that were taught, each with its `id`, `source` and `boxes`."""
        with self.database.reading() as connection:
            return read_pages(connection)

    @cached_property
    def _pages(self) -> PageMemory:
        return PageMemory(self.database, self.memory, self._workers)

    # Queries, facts and files

    def query(self, sparql: str, **options: Any) -> Any:
        """Answer SPARQL: a list of rows of rdflib terms for SELECT, a bool for ASK, or else an rdflib graph.

        `infer=False` leaves out what follows from `genls`, inverses and `genlMt`; `timeout` is in seconds.
        """
        return as_rdflib(self.query_response(sparql, rows_format="json", graph_format="nt", **options))

    def query_response(self, sparql: str, **options: Any) -> QueryResponse:
        """Answer SPARQL in one of the W3C's formats. The options are those of `Queries.run`."""
        return self._exchange.queries.run(sparql, **options)

    def ask(
        self,
        goal: str,
        *,
        page: Diagram | Picture | None = None,
        microtheory: str | None = None,
        rules: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = (),
        why: bool = False,
        timeout: float = 5,
    ) -> Answers:
        """Have Prolog answer an s-expression with `?variables`, or a Prolog goal: a list with a dict for each answer.

        `page` takes the place of the kept diagrams and the examples. `rules` are files, for this question alone.
        With `why`, the list has `proofs` or, if it is empty, `why_not`.
        """
        diagram = page if page is None or isinstance(page, Diagram) else self.read(page)
        context = None if microtheory is None else self._exchange.find_microtheory(microtheory)
        files = [rules] if isinstance(rules, str | os.PathLike) else list(rules)
        return self._exchange.questions.ask(goal, diagram, context, files, timeout, why=why)

    def case(self, name: str, vocabulary: VocabularySource = None) -> Case:
        """Return a microtheory, a kept diagram, what is known of a term, or a CONSTRUCT query's answer, as a case."""
        if "{" in name and re.search(r"(?i)\bconstruct\b", name):
            return case_of_graph(self.query(name), "answer", self._exchange.cases().hierarchy)
        return self._exchange.cases().named(name, vocabulary)

    def analogues(
        self, probe: str | Case | Diagram, limit: int = 3, *, among: Among | None = None, rules: RulesSource = None
    ) -> list[Analogue]:
        """Return the `"microtheories"`, `"terms"` or kept `"diagrams"` most like a probe, with inferences."""
        case = self.case(probe) if isinstance(probe, str) else probe if isinstance(probe, Case) else probe.to_case()
        return self._exchange.cases().like(case, among, limit, rules)

    def export(
        self, path: str | os.PathLike[str], *, microtheory: str | None = None, progress: Progress = silent
    ) -> None:
        """Write everything, or one microtheory, in the format that the extension names."""
        self._exchange.export(Path(path), microtheory, progress)

    def import_(self, *files: str | os.PathLike[str] | Import, microtheory: str | None = None) -> Imported:
        """Merge exports, RDF, KRF, KIF, Prolog or knowledge bases: all of them or none. Returns how much was new."""
        return read_import(files, microtheory).store(self.database, self.restore)

    def add_fact(self, fact: str, microtheory: str = "BaseKB") -> bool:
        """Add a fact such as `(genls cat animal)`, and say whether it was new."""
        return bool(self.import_(read_typed_facts([fact], microtheory)).facts)

    def retract_fact(self, fact: str, microtheory: str | None = None) -> None:
        """Remove a fact that was added or imported, from one microtheory or from all."""
        self._exchange.retract(fact, microtheory)

    def facts(self, microtheory: str | None = None) -> list[tuple[str, str]]:
        """Return each fact that was added or imported, after its microtheory."""
        return self._exchange.facts(microtheory)

    def microtheory(self, name: str, vocabulary: VocabularySource = None) -> Case:
        """Return the facts stated in a microtheory as a case, to match like any other."""
        return self._exchange.microtheory(name, vocabulary)

    @cached_property
    def _exchange(self) -> Exchange:
        return Exchange(self.database, self._memories)

    # Looking inside

    def memory(self, kind: Kind = "drawing") -> Memory:
        """Return the settings and pools for drawings or for descriptions, as of the last write by anyone."""
        return self._stored[kind].current()

    def pool(self, label: Label) -> GeneralizationPool:
        """Return a copy of a label's generalisations and outliers: those of its drawings, if it has any."""
        with self._reading() as connection:
            stored = example_table.find_label(connection, str(label))
            pool = self._memory_of(stored).pools[stored]
        return GeneralizationPool(pool.threshold, rules=pool.rules, items=pool.items)

    def levels(self, item: Generalization) -> dict[str, Generalization]:
        """Return an item of a pool at each level of description, such as `fragments`, `parts` and `strokes`."""
        with self._reading():
            return self.memory(self.example(item.members[0]).kind).levels_of(item, self.example)

    def examples(self, label: Label | None = None) -> list[Example]:
        """Return the examples, or one label's, in the order in which they were taught."""
        with self.database.reading() as connection:
            stored = None if label is None else example_table.find_label(connection, str(label))
            return list(example_table.read_examples(connection, label=stored))

    def example(self, example_id: str) -> Example:
        with self.database.reading() as connection:
            return example_table.find_example(connection, example_id)

    def has_learned(self, subject: Subject) -> bool:
        """Say whether a drawing or description is one of the examples, by any label."""
        with self.database.reading() as connection:
            return example_table.is_known(connection, content_of(subject))

    def info(self) -> dict[str, Any]:
        """Return the counts and the chosen settings that `wixkb info --json` prints."""
        with self._reading() as connection:
            labels = example_table.label_counts(connection)
            memories = {kind: memory for kind in KINDS if (memory := self.memory(kind)).pools}
            scenes, pages = self.scenes.count(), count_pages(connection)
        pools = [*memory.pools.values() for memory in memories.values()]
        return {
            "format_version": FORMAT_VERSION,
            "examples": sum(labels.values()),
            "generalizations": sum(len(pool.generalizations) for pool in pools),
            "outliers": sum(len(pool.outliers) for pool in pools),
            "labels": labels,
            "pages": pages,
            "scenes": scenes,
            "settings": {kind: memory.summary() for kind, memory in memories.items()},
        }

    def _memories(self) -> dict[Kind, Memory]:
        return {kind: self.memory(kind) for kind in KINDS}

    @contextmanager
    def _reading(self) -> Iterator[Connection]:
        """Read the examples and the memories as of one moment."""
        self._memories()  # If they must be rebuilt, they can be stored only outside a reading.
        with self.database.reading() as connection:
            yield connection

    def _memory_of(self, label: str) -> Memory:
        for memory in self._memories().values():
            if label in memory.pools:
                return memory
        raise WixkbError(f"Every example of {label!r} is damaged. Teach them again, or forget the label.")


def _classify(memories: Mapping[Kind, Memory], contents: Sequence[Content]) -> list[Answer]:
    kinds = [kind_of(content) for content in contents]
    answers = {
        kind: iter(_taught(memories[kind]).classify([each for each in contents if kind_of(each) == kind]))
        for kind in set(kinds)
    }
    return [next(answers[kind]) for kind in kinds]


def _taught(memory: Memory) -> Memory:
    if not memory.pools:
        raise WixkbError(f"This knowledge base has no {memory.settings.kind}s yet. Teach it some with `wixkb learn`.")
    return memory


def _report_conflicts(lesson: Lesson) -> None:
    if lesson.conflicts:
        new, old = lesson.conflicts[0]
        others = f" The same goes for {len(lesson.conflicts) - 1} more." if len(lesson.conflicts) > 1 else ""
        logging.getLogger("wixkb").warning(
            "%r, taught as %r, is already known as %r. Both are kept; to drop the earlier, forget the example %s.%s",
            *(new.source, new.label, old.label, old.id, others),
        )
