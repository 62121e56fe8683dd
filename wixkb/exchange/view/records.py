"""Examples and settings as an export holds them, in forms that other programs can read: PNG and JSON."""

import base64
import io
import json
from collections import defaultdict
from dataclasses import replace
from typing import get_args

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngImageFile, PngInfo

from wixkb.cases import Case, Predicate
from wixkb.cases.rdf.nodes import Node, Triple, literal, node_term, parse_literal, wix
from wixkb.cases.sexpr import MAX_DEPTH
from wixkb.cases.vocabulary import PredicateKind
from wixkb.diagrams.pages import KeptPage
from wixkb.exchange.view.names import EXAMPLE, EXPORT, PAGE
from wixkb.ink import Ink
from wixkb.ink.drawing import LONGEST_SIDE, MARGIN, STROKE_LEVEL
from wixkb.ink.measures import carried, with_measures
from wixkb.learning.example import Content, Example, Kind
from wixkb.learning.labels import checked_label
from wixkb.learning.settings import Settings
from wixkb.store.blobs import predicate_row
from wixkb.support.errors import WixkbError
from wixkb.support.version import FORMAT_VERSION

LABEL, SOURCE, POSITION, CONTENT = PREDICATES = tuple(map(wix, ("label", "source", "position", "content")))
VERSION = wix("formatVersion")

_PNG = "data:image/png;base64,"
_MAX_WRITTEN_OUT = 10_000_000


def content_text(content: Content) -> str:
    """Return ink as a PNG data URL, dark on light, or a description with its vocabulary as JSON."""
    if isinstance(content, Case):
        fields = {
            "name": content.name,
            "entities": content.entities,
            "predicates": [*map(predicate_row, content.predicates)],
        }
        vector = {} if content.content_vector is None else {"vector": content.content_vector.tolist()}
        return json.dumps({**fields, "expressions": content.expressions(), **vector})
    file, measures = io.BytesIO(), PngInfo()
    for name, value in carried(content).items():
        measures.add_text(name, repr(value))
    Image.fromarray(255 - content).save(file, "PNG", pnginfo=measures)
    return _PNG + base64.b64encode(file.getvalue()).decode()


def example_from(triples: list[Triple]) -> tuple[int, Example]:
    """Return the example that the triples about one node describe, after its position. Its id is the node's."""
    about = _About(triples)
    text, position = about.one(CONTENT), about.one(POSITION)
    try:
        content = _ink(text) if text.startswith(_PNG) else _description(text)
        place = int(position)
    except (ArithmeticError, LookupError, OSError, RecursionError, SyntaxError, TypeError, ValueError) as error:
        raise WixkbError(f"this example is damaged ({str(error)[:100]}). Export it again.") from None
    return place, Example(triples[0][0][len(EXAMPLE) : -1], checked_label(about.one(LABEL)), about.one(SOURCE), content)


def settings_from(triples: list[Triple]) -> tuple[Kind, str]:
    """Return the kind of example that the triples about one node give the settings for, and those as JSON."""
    text = _About(triples).one(CONTENT)
    return Settings.from_json(text).kind, text


def page_from(triples: list[Triple]) -> KeptPage:
    page = KeptPage.from_json(_About(triples).one(CONTENT))
    page.grey()
    return page


def export_triples(pages: list[KeptPage]) -> list[Triple]:
    """Return what only an import needs: the format's version, and the boxed pages."""
    return [
        (EXPORT, VERSION, literal(FORMAT_VERSION)),
        *((f"{PAGE}{page.id}>", CONTENT, literal(page.to_json())) for page in pages),
    ]


def require_readable(version: Node) -> None:
    """Refuse an export whose records this wixkb might misread."""
    number = parse_literal(version).value if version.startswith('"') else ""
    if number not in map(str, range(1, FORMAT_VERSION + 1)):
        raise WixkbError(
            f"this export has format version {number[:20]}, and this wixkb's is {FORMAT_VERSION}. Upgrade wixkb."
        )


class _About:
    def __init__(self, triples: list[Triple]) -> None:
        self._values: dict[Node, set[Node]] = defaultdict(set)
        for _, predicate, value in triples:
            self._values[predicate].add(value)

    def one(self, predicate: Node) -> str:
        match list(self._values[predicate]):
            case [value] if value.startswith('"'):
                return parse_literal(value).value
        raise WixkbError(f"this record needs exactly one literal as its {node_term(predicate)}. Export it again.")


def _ink(text: str) -> Ink:
    picture = PngImageFile(io.BytesIO(base64.b64decode(text.removeprefix(_PNG), validate=True)))
    if picture.mode != "L" or not all(2 * MARGIN < side <= LONGEST_SIDE + 2 * MARGIN for side in picture.size):
        raise ValueError(f"its ink is not grey and up to {LONGEST_SIDE} pixels a side")
    ink = 255 - np.asarray(picture)
    if ink.max() <= STROKE_LEVEL:
        raise ValueError("its ink is blank")
    return with_measures(ink, picture.info)


def _description(text: str) -> Case:
    """Check all that the compiled matcher takes on trust."""
    fields = json.loads(text)
    entities = tuple(map(_text, fields["entities"]))
    predicates = tuple(
        Predicate(
            _text(name), kind, int(arity), bool(commutative), bool(n_ary), bool(common), tuple(map(_text, parents))
        )
        for name, kind, arity, commutative, n_ary, common, parents in fields["predicates"]
    )
    if any(predicate.kind not in get_args(PredicateKind) for predicate in predicates):
        raise ValueError("a predicate is of no known kind")
    depths, sizes = [0] * len(entities), [1] * len(entities)
    for head, *arguments in fields["expressions"]:
        if min([head, *arguments]) < 0 or not predicates[head]:
            raise ValueError("an expression has a negative number")
        depths.append(1 + max((depths[argument] for argument in arguments), default=0))
        sizes.append(1 + sum(sizes[argument] for argument in arguments))
        if depths[-1] > MAX_DEPTH or sizes[-1] > _MAX_WRITTEN_OUT:
            raise ValueError("an expression is too large")
    case = Case.from_expressions(_text(fields["name"]), entities, predicates, fields["expressions"])
    return replace(case, content_vector=np.array(fields["vector"], np.float32).ravel()) if "vector" in fields else case


def _text(value: object) -> str:
    return str(value).encode().decode()  # Refuses lone surrogates, which JSON can spell.
