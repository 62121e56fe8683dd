"""`wixkb scene ...`: teach scenes, and identify them from words and from drawings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from wixkb.cli.console import (
    AsJson,
    KnowledgeBaseFile,
    counted,
    page_option,
    print_json,
    print_table,
    printable,
    say,
    write_page,
)
from wixkb.support.errors import WixkbError
lazy from wixkb.knowledge_base import KnowledgeBase
lazy from wixkb.reports.scene_analysis import analysis_page
lazy from wixkb.scene_memory import SceneMemory, open_scenes
lazy from wixkb.scenes import EVERYDAY, Candidate, Question, read_table

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Identify scenes from words and from drawings.\n\nExample: wixkb scene learn home.wixkb --everyday",
)

_CONTRIBUTIONS_SHOWN = 6

Text = Annotated[list[str], typer.Argument(metavar="TEXT", help="Words or sentences.", show_default=False)]


class Method(StrEnum):
    default = "default"
    wave = "wave"
    exact = "exact"


def _column(holds: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="NAME", help=f"The column that holds {holds}.")


@app.command()
def learn(
    kb: KnowledgeBaseFile,
    files: Annotated[list[Path] | None, typer.Argument(metavar="FILE", help="CSV, TSV or JSON Lines.")] = None,
    everyday: Annotated[bool, typer.Option("--everyday", help="Learn the built-in, model-written scenes.")] = False,
    separator: Annotated[str | None, typer.Option(help="What alone stands between the words of a cell.")] = None,
    scene_column: Annotated[str | None, _column("the scene")] = None,
    word_column: Annotated[str | None, _column("the word or words")] = None,
    sense_column: Annotated[str | None, _column("the word's sense")] = None,
    gloss_column: Annotated[str | None, _column("the sense's definition")] = None,
    example_column: Annotated[str | None, _column("what the rows of one sighting share")] = None,
    category_column: Annotated[str | None, _column("the scene's broader category")] = None,
) -> None:
    """Learn scenes from tables.

    The columns are scene and word, and optionally sense, gloss, example and category.

    Example: wixkb scene learn home.wixkb rooms.csv --word-column objects --separator '|'
    """
    if not files and not everyday:
        raise typer.BadParameter("give a table, or --everyday.", param_hint="FILE")
    columns = {
        "scene": scene_column,
        "word": word_column,
        "sense": sense_column,
        "gloss": gloss_column,
        "example": example_column,
        "category": category_column,
    }
    sightings = read_table(EVERYDAY) if everyday else []
    for file in files or []:
        sightings += read_table(file, separator, **columns)
    with _scenes(kb, create=True) as scenes:
        new = scenes.add(sightings)
        repeats = f" ({len(sightings) - new:,} known already)" if new < len(sightings) else ""
        say(f"Learned {counted(new, 'sighting')}{repeats}. {kb} has {counted(scenes.count(), 'scene')}.")


@app.command()
def identify(
    kb: KnowledgeBaseFile,
    text: Text,
    method: Annotated[Method, typer.Option(help="wave and exact are the 1994 paper's sums.")] = Method.default,
    complete: Annotated[bool, typer.Option("--complete", help="The words are all there is: absence counts.")] = False,
    top: Annotated[int, typer.Option(min=1, help="How many scenes to show.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Name the scene that some words come from.

    Example: wixkb scene identify home.wixkb "Towels hang by the sink"
    """
    if complete and method is not Method.default:
        raise typer.BadParameter(f"{method} takes no account of absent words.", param_hint="--complete")
    words = _words(text)
    with _scenes(kb) as scenes:
        found = scenes.identify(words, method=method.value, complete=complete, limit=top)
        if as_json:
            print_json(found.to_json())
        elif found:
            _print_scenes(found, method)
            _report_doubt(found.unsure, found.none_of_these)
        _report_reading(found.words, found.unknown_words, found.denied_words)
        uncertain = method is Method.default and not complete and found and found[0].score < 0.8
        if uncertain and not as_json and (question := scenes.best_question(words)):
            say(_advice(question))


@app.command()
def senses(kb: KnowledgeBaseFile, text: Text, as_json: AsJson = False) -> None:
    """Weigh each ambiguous word's senses by the scene.

    Example: wixkb scene senses home.wixkb "An otter sat on the bank"
    """
    with _scenes(kb) as scenes:
        found, resolved = scenes.identify(_words(text)), scenes.senses(_words(text))
    if as_json:
        by_word = {word: [sense._asdict() for sense in weighed] for word, weighed in resolved.items()}
        print_json({"senses": by_word, **found.to_json()})
    elif resolved:
        rows = [
            (word, sense.sense, f"{sense.probability:.1%}", f"{sense.prior:.1%}", sense.scene, sense.gloss)
            for word, weighed in resolved.items()
            for sense in weighed
        ]
        print_table(["word", "sense", "in context", "alone", "scene", "gloss"], rows)
        print()
        for word, (best, *_) in resolved.items():
            told = f"Here {word!r} means {best.sense!r}." if best.settled else f"The context leaves {word!r} unsettled."
            print(printable(told))
    _report_reading(found.words, found.unknown_words, found.denied_words)
    if found and not resolved:
        say("None of these words has more than one sense in the dictionary.")


@app.command()
def analyze(
    kb: KnowledgeBaseFile,
    report: Annotated[Path | None, page_option("Write a page with the figures.")] = None,
    settle: Annotated[str | None, typer.Option(metavar="TEXT", help="Name the word to ask about after these.")] = None,
    trials: Annotated[int, typer.Option(min=1, max=100_000, help="How many Monte Carlo trials.")] = 1000,
    seed: Annotated[int, typer.Option(min=0, help="The trials' random seed.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Measure how many words it takes to recall a scene.

    Example: wixkb scene analyze home.wixkb --report scenes.html
    """
    with _scenes(kb) as scenes:
        analysis = scenes.analyze(trials=trials, seed=seed)
        question = None
        if settle is not None:
            found, question = scenes.identify(settle), scenes.best_question(settle)
            _report_reading(found.words, found.unknown_words)
    if report is not None:
        write_page(report, analysis_page(analysis, kb.name))
    if as_json:
        print_json({**analysis.to_json(), "question": question._asdict() if question else None})
        return
    print(
        f"{counted(analysis.scenes, 'scene')}, {counted(analysis.words, 'word')}, {analysis.mean_words_per_scene:.1f} "
        f"words a scene. Self-information: {analysis.self_information:.2f} bits.\n"
    )
    print_table(
        ["words", "default", "WAVE", "EXACT", "theory", "conditional entropy", "mutual information"],
        [
            (
                step.words,
                *(f"{recall:.1%}" for recall in (step.default, step.wave, step.exact, step.theory)),
                *(f"{bits:.2f}" for bits in (step.conditional_entropy, step.mutual_information)),
            )
            for step in analysis.recall
        ],
    )
    if settle is not None:
        print("\n" + printable(_advice(question) if question else "No further word would say much about the scene."))


@app.command()
def see(
    kb: KnowledgeBaseFile,
    picture: Annotated[
        Path, typer.Argument(metavar="PICTURE", help="A page with several drawings.", show_default=False)
    ],
    as_json: AsJson = False,
) -> None:
    """Name a page's scene, and revise its drawings' labels by it.

    Example: wixkb scene see home.wixkb page.png
    """
    with KnowledgeBase(kb, create=False) as knowledge:
        _require_scenes(knowledge.scenes, kb)
        page = knowledge.see(picture)
    if as_json:
        print_json(page.to_json())
    else:
        rows = [
            (
                list(o.box or ()),
                f"{o.label} (unsure)" if o.unsure else o.label,
                f"{o.confidence:.1%}",
                o.label_alone,
                f"{o.confidence_alone:.1%}",
            )
            for o in page.objects
        ]
        print_table(["box", "label", "confidence", "label alone", "confidence"], rows)
        if page.scenes:
            print()
            _print_scenes(page.scenes[:3], Method.default)
            _report_doubt(page.unsure, None)
    _report_reading(page.scenes, page.unknown_words)


@app.command("list")
def list_(
    kb: KnowledgeBaseFile,
    scene: Annotated[str | None, typer.Argument(metavar="SCENE", help="Show this scene's words instead.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the scenes, or one scene's words with their weights.

    Example: wixkb scene list home.wixkb kitchen
    """
    with _scenes(kb) as scenes:
        if as_json:
            print_json([row._asdict() for row in (scenes.summaries() if scene is None else scenes.words_of(scene))])
        elif scene is None:
            rows = [(one.scene, ", ".join(one.categories), one.sightings, one.words) for one in scenes.summaries()]
            print_table(["scene", "category", "sightings", "words"], rows)
        else:
            links = [(link.word, link.times_seen, f"{link.weight:.3f}") for link in scenes.words_of(scene)]
            print_table(["word", "times seen", "P(scene | word)"], links)


@app.command()
def forget(
    kb: KnowledgeBaseFile, scene: Annotated[str, typer.Argument(metavar="SCENE", help="The scene's name.")]
) -> None:
    """Remove a scene and all of its sightings.

    Example: wixkb scene forget home.wixkb ballpark
    """
    with _scenes(kb) as scenes:
        say(f"Forgot {scene!r} and its {counted(scenes.forget(scene), 'sighting')}.")


@contextmanager
def _scenes(kb: Path, *, create: bool = False) -> Iterator[SceneMemory]:
    with open_scenes(kb, create=create) as scenes:
        if not create:
            _require_scenes(scenes, kb)
        yield scenes


def _require_scenes(scenes: SceneMemory, kb: Path) -> None:
    if not scenes.count():
        raise WixkbError(f"{kb} has no scenes. Teach some with `wixkb scene learn`; --everyday needs no file.")


def _words(arguments: list[str]) -> str | list[str]:
    """Read bare arguments as one sentence, but keep them apart if the user has quoted the compounds."""
    return arguments if any(" " in argument for argument in arguments) else " ".join(arguments)


def _print_scenes(found: Sequence[Candidate], method: Method) -> None:
    is_default = method is Method.default
    rows = []
    for candidate in found:
        strongest = sorted(candidate.contributions.items(), key=lambda item: -abs(item[1]))[:_CONTRIBUTIONS_SHOWN]
        words = ", ".join(f"{word} {value:+.2f}" for word, value in strongest if value)
        score = f"{candidate.score:.1%}" if is_default else f"{candidate.score:.3f}"
        rows.append((candidate.scene, score, words))
    print_table(
        ["scene", "probability", "evidence in bits"] if is_default else ["scene", "activation", "weights"], rows
    )


def _report_doubt(unsure: bool, none_of_these: float | None) -> None:
    if unsure:
        rest = f" It is {none_of_these:.0%} likely to be none of these." if none_of_these else ""
        say(f"Unsure: no one scene stands out.{rest}")


def _report_reading(known: Sequence[object], unknown: Sequence[str], denied: Sequence[str] = ()) -> None:
    if denied:
        say(f"Said not to be there: {', '.join(denied)}.")
    if unknown:
        say(f"Not in the scene dictionary: {', '.join(unknown)}.")
    if not known:
        say("No scene, since no word is known. `wixkb scene list` shows what the dictionary has.")


def _advice(question: Question) -> str:
    return (
        f"Ask about {question.word!r} ({question.bits:.2f} bits): "
        f"with it, {question.if_present} is likeliest; without it, {question.if_absent}."
    )
