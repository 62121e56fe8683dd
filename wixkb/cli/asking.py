"""`wixkb classify`, `evaluate` and `retrieve`."""

from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import Annotated, Any, cast

import typer

from wixkb.cli.console import (
    AsJson,
    KnowledgeBaseFile,
    page_option,
    print_json,
    print_table,
    printable,
    progress_bar,
    say,
    write_page,
)
from wixkb.cli.options import ClosedOnly, Inputs, PerClass, PresetName, Scheduler, Split, VocabularyFile
from wixkb.support.errors import WixkbError
from wixkb.support.outputs import require_replaceable
lazy from wixkb import evaluation
lazy from wixkb.cases import DESCRIPTION_SUFFIXES, Case, read_case
lazy from wixkb.diagrams.annotations import boxed_apart
lazy from wixkb.diagrams.pages import BoxedPage
lazy from wixkb.evaluation import evaluate_pages
lazy from wixkb.exchange.files.formats import is_rdf
lazy from wixkb.exchange.files.reading import read_graph_case
lazy from wixkb.ink import Drawing, Unreadable
lazy from wixkb.inputs import Subject, content_of, one_subject, read_subjects, readable
lazy from wixkb.knowledge_base import KnowledgeBase
lazy from wixkb.learning.example import KINDS, kind_of
lazy from wixkb.reports.annotated import write_annotated
lazy from wixkb.reports.evaluation import evaluation_page
lazy from wixkb.reports.page_evaluation import page_evaluation_page

_USUAL_FOLDS = 5
_NO_ANSWER = {"label": None, "confidence": 0.0, "unsure": True, "doubt": None, "familiarity": 0.0, "alternatives": ()}
_DOUBTS = {
    "stranger": ", unsure: like no label",
    "close call": ", unsure",
    "photograph": ", unsure: no drawing",
    "page": ", unsure: a whole page",
}


def classify(
    kb: KnowledgeBaseFile,
    inputs: Inputs,
    split: Split = False,
    annotate: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a copy of one page, labelled.")] = None,
    as_json: AsJson = False,
    vocabulary: VocabularyFile = None,
    scheduler: Scheduler = None,
) -> None:
    """Say what each drawing or description is. A bad file is reported, and the rest are still answered.

    Example: wixkb classify shapes.wixkb mystery.png
    """
    if annotate and (len(inputs) > 1 or inputs[0].is_dir()):
        raise typer.BadParameter("--annotate needs a single picture.")
    if annotate:
        require_replaceable(annotate)
    done, failures, captions = 0, 0, []
    with KnowledgeBase(kb, create=False, scheduler=scheduler) as base, progress_bar() as progress:
        for done, record in enumerate(_records(base, read_subjects(inputs, split=split, vocabulary=vocabulary)), 1):
            if "error" in record:
                failures += 1
                say(record["error"])
            elif annotate and "box" in record:
                captions.append((record["box"], f"{record['label']}{'?' if record['unsure'] else ''}"))
            if not split:
                record.pop("box", None)
            if as_json:
                print_json(record)
            elif "error" not in record:
                print(_line(record))
            progress("Classifying", done, None)
    if not done:
        raise WixkbError("There is nothing to classify. Give pictures, folders of them, a data set or descriptions.")
    if annotate and captions:
        write_annotated(inputs[0], captions, annotate)
    if failures:
        raise typer.Exit(1)


def _records(base: KnowledgeBase, found: Iterable[Subject | Unreadable]) -> Iterator[dict[str, Any]]:
    known = {kind for kind in KINDS if base.memory(kind).pools}
    if not known:
        raise WixkbError("This knowledge base has no examples yet. Teach it some with `wixkb learn`.")

    def checked(subject: Subject | Unreadable) -> Subject | Unreadable:
        if isinstance(subject, Unreadable) or (kind := kind_of(content_of(subject))) in known:
            return subject
        return Unreadable(subject.source, f"{subject.source} is a {kind}, and none has been learned. Teach some first.")

    everything, asked = tee(map(checked, found))
    answers = base.answers(subject for subject in asked if not isinstance(subject, Unreadable))
    for subject in everything:
        if isinstance(subject, Unreadable):
            yield {"input": subject.source, **_NO_ANSWER, "error": subject.message}
        else:
            if getattr(subject, "looks_like_sheet", False):
                say(f"{subject.source} seems to hold many drawings, and was read as one. Try --split or `wixkb read`.")
            box = {"box": subject.box} if isinstance(subject, Drawing) else {}
            yield {"input": subject.source, **next(answers)[1].to_json(), **box}


def _line(record: dict[str, Any]) -> str:
    place = " at {},{} {}x{}".format(*record["box"]) if "box" in record else ""
    doubt = _DOUBTS.get(record["doubt"], "")
    rivals = [
        f"{each['label']} {each['confidence']:.0%}" for each in record["alternatives"] if each["confidence"] >= 0.1
    ]
    otherwise = f"; or {', '.join(rivals)}" if rivals else ""
    return printable(f"{record['input']}{place}: {record['label']} ({record['confidence']:.0%}{doubt}{otherwise})")


def evaluate(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="[KB] INPUT", help="Labelled folders, lists or data sets.", show_default=False),
    ],
    folds: Annotated[int | None, typer.Option(min=2, metavar="N", help="Cross-validate, with no KB.")] = None,
    report: Annotated[Path | None, page_option("Write a page with the mistakes.")] = None,
    as_json: AsJson = False,
    per_class: PerClass = None,
    preset: PresetName = None,
    closed_only: ClosedOnly = None,
    vocabulary: VocabularyFile = None,
    scheduler: Scheduler = None,
) -> None:
    """Measure accuracy on labelled inputs or boxed pages.

    With --folds, or one labelled folder and no knowledge base, cross-validate on the inputs instead.

    Example: wixkb evaluate shapes.wixkb test-drawings/ --report report.html
    """
    if folds is None and len(paths) == 1 and paths[0].suffix != ".wixkb":
        folds = _USUAL_FOLDS
    if folds is None and (len(paths) == 1 or preset or closed_only is not None):
        raise typer.BadParameter("give a knowledge base and inputs; or inputs alone, if need be with --preset.")
    if folds and paths[0].suffix == ".wixkb":
        raise typer.BadParameter("--folds makes its own knowledge bases, so give the inputs alone.")
    pages, others = boxed_apart(paths if folds else paths[1:])
    if pages and (folds or others):
        raise WixkbError("Boxed pages are evaluated on their own. Give a knowledge base, and then only them.")
    if pages:
        _evaluate_pages(paths[0], pages, report, as_json, scheduler)
        return
    subjects = map(readable, read_subjects(paths if folds else paths[1:], per_class=per_class, vocabulary=vocabulary))
    with progress_bar() as progress:
        if folds:
            options = {"preset": preset and preset.value, "closed_only": closed_only}
            result = evaluation.cross_validate(list(subjects), folds, progress, scheduler, **options)
        else:
            with KnowledgeBase(paths[0], create=False, scheduler=scheduler) as base:
                result = evaluation.evaluate(base, subjects, progress)
    if as_json:
        print_json(result.to_json())
    else:
        rows = ((label, result.confusion[label].total(), f"{share:.1%}") for label, share in result.per_class.items())
        print_table(["label", "tested", "right"], rows)
        print(f"\nAccuracy: {result.accuracy:.2%} of {result.count}")
    if result.already_learned:
        say(f"{result.already_learned} of these had been learned, so the accuracy is flattering.")
    if report:
        title = f"Cross-validation on {paths[0].resolve().name}" if folds else f"Evaluation of {paths[0].name}"
        write_page(report, evaluation_page(result, title))


def _evaluate_pages(
    kb: Path, pages: list[BoxedPage], report: Path | None, as_json: bool, scheduler: str | None
) -> None:
    with KnowledgeBase(kb, create=False, scheduler=scheduler) as base, progress_bar() as progress:
        result, taught = evaluate_pages(base, pages, progress), {page.source for page in base.pages()}
    figures = result.to_json()
    if as_json:
        print_json(figures)
    else:
        names, rows = ["precision", "recall", "f1"], [*figures["per_class"].items(), ("all", figures)]
        table = ((label, own["count"], *(f"{own[name]:.1%}" for name in names)) for label, own in rows)
        print_table(["label", "boxed", "precision", "recall", "F1"], table)
    if known := sum(Path(page.source).name in taught for page in pages):
        say(
            f"{known} of these have the names of pages that were taught. If they are those, the figures are flattering."
        )
    if report:
        write_page(report, page_evaluation_page(result, f"Evaluation of {kb.name}"))


def retrieve(
    kb: KnowledgeBaseFile,
    probe: Annotated[str, typer.Argument(metavar="INPUT", help="A file, or a microtheory, term or kept diagram.")],
    among: Annotated[
        str | None, typer.Option(metavar="KIND", help="Look among microtheories, terms or diagrams, not examples.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most remindings to list.")] = 3,
    rules: Annotated[str | None, typer.Option(metavar="NAME|FILE", help="The alignment rules for FAC.")] = None,
    vocabulary: VocabularyFile = None,
    as_json: AsJson = False,
) -> None:
    """List what an input brings to mind, by MAC/FAC.

    Example: wixkb retrieve stories.wixkb new-story.dgr
    """
    with KnowledgeBase(kb, create=False) as base:
        is_file = Path(probe).exists() or (bool(Path(probe).suffix) and not base.facts())
        is_of_examples = is_file and not among and bool(base.info()["examples"] or not base.facts())
        if is_of_examples:
            remindings = [each.to_json() for each in base.retrieve(one_subject(probe, vocabulary), limit, rules=rules)]
        else:
            case = _probe_in(Path(probe), base, vocabulary) if is_file else base.case(probe, vocabulary)
            remindings = [each.to_json() for each in base.analogues(case, limit, among=cast(Any, among), rules=rules)]
    if as_json:
        print_json({"remindings": remindings})
    elif remindings and not is_of_examples:
        for each in remindings:
            lines = [f"{each['name']}: MAC {each['mac_score']:.3f}, FAC {each['fac_score']:.3f}"]
            print(*map(printable, lines + [f"  suggests {fact}" for fact in each["inferences"]]), sep="\n")
    elif remindings:
        rows = (
            (each["label"], each["name"], len(each["examples"]), f"{each['mac_score']:.3f}", f"{each['fac_score']:.3f}")
            for each in remindings
        )
        print_table(["label", "reminding", "examples", "MAC", "FAC"], rows)
    else:
        say("Nothing that has been learned shares a predicate with it.")


def _probe_in(path: Path, base: KnowledgeBase, vocabulary: Path | None) -> Case:
    if path.suffix.lower() in DESCRIPTION_SUFFIXES:
        return read_case(path, vocabulary)
    return read_graph_case(path) if is_rdf(path) else base.read(path).to_case()
