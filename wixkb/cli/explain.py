"""`wixkb explain` and `rivals`: why an input got its label, and what tells a label from others."""

import shutil
import sys
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from wixkb.cli.console import AsJson, KnowledgeBaseFile, page_option, print_json, printable, say, write_page
from wixkb.cli.options import Input, Label, VocabularyFile
lazy from wixkb.inputs import one_subject
lazy from wixkb.knowledge_base import KnowledgeBase


def explain(
    kb: KnowledgeBaseFile,
    picture: Input,
    against: Annotated[str | None, typer.Option(metavar="LABEL", help="Say why not this label.")] = None,
    symbol: Annotated[str | None, typer.Option(metavar="ID", help="Explain this symbol of a page.")] = None,
    html: Annotated[Path | None, page_option("Also write a page with pictures.")] = None,
    sums: Annotated[bool, typer.Option("--sums", help="Add how the scores add up.")] = False,
    proof: Annotated[bool, typer.Option("--proof", help="Add the full proof, which is long.")] = False,
    vocabulary: VocabularyFile = None,
    as_json: AsJson = False,
) -> None:
    """Say why a drawing or description gets its label.

    Example: wixkb explain shapes.wixkb new.png --against star --html why.html
    """
    with KnowledgeBase(kb, create=False) as base:
        subject = one_subject(picture, vocabulary) if symbol is None else base.read(picture).symbol(symbol)
        explanation = base.explain(subject, against)
    if html:
        write_page(html, explanation.to_html(proof=proof))
    if as_json:
        print_json(explanation.to_json() | ({"proof": explanation.proof()} if proof else {}))
        return
    paragraphs = [printable(paragraph) for paragraph in explanation.paragraphs + (explanation.sums if sums else [])]
    if sys.stdout.isatty():
        paragraphs = [textwrap.fill(each, min(shutil.get_terminal_size().columns, 100)) for each in paragraphs]
    if proof:
        paragraphs.append("\n".join(map(printable, explanation.proof())))
    print("\n\n".join(paragraphs))


def rivals(kb: KnowledgeBaseFile, label: Label, as_json: AsJson = False) -> None:
    """Show what tells a label from those most like it.

    Example: wixkb rivals digits.wixkb 8
    """
    with KnowledgeBase(kb, create=False) as base:
        found = base.rivals(label)
    if as_json:
        print_json({"rivals": [rival.to_json() for rival in found]})
        return
    if not found:
        say("No other label is at all like it.")
    for rival in found:
        print(printable(f"{label!r} is {rival.similarity:.0%} like {rival.label!r}."))
        for what, share, rival_share in rival.differences:
            print(printable(f"  {share:.0%} of its examples have {what}, against {rival_share:.0%}."))
