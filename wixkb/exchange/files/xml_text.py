"""XML as pyoxigraph can read it. It takes only UTF-8, trips on a comment in text, and accepts a file cut short."""

import re
from typing import IO
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

_LONGEST_ENTITY = 10_000


def plain_xml(file: IO[bytes]) -> str:
    """Return the elements and their text, each tag on the line that it came from, or raise `SyntaxError`."""
    parser, sizes, pieces, lines = expat.ParserCreate(), dict[str, int](), list[str](), 1

    def declared(name: str, _: bool, value: str | None, *rest: object) -> None:
        sizes[name] = len(value or "") + sum(sizes.get(used, 0) for used in re.findall("&([^;&]+);", value or ""))
        if value is None or sizes[name] > _LONGEST_ENTITY:
            problem = f"the entity {name} stands for another file, or for over {_LONGEST_ENTITY:,} characters"
            raise SyntaxError(problem, (None, parser.CurrentLineNumber, None, None))

    def opened(name: str, attributes: dict[str, str]) -> None:
        nonlocal lines
        breaks, lines = "\n" * (parser.CurrentLineNumber - lines), max(lines, parser.CurrentLineNumber)
        pieces.append(f"<{name}{''.join(f' {key}={quoteattr(value)}' for key, value in attributes.items())}{breaks}>")

    def said(text: str) -> None:
        nonlocal lines
        lines += text.count("\n")
        pieces.append(escape(text, {"\r": "&#13;"}))

    parser.buffer_text = True
    parser.EntityDeclHandler, parser.StartElementHandler, parser.CharacterDataHandler = declared, opened, said
    parser.EndElementHandler = lambda name: pieces.append(f"</{name}>")
    try:
        parser.ParseFile(file)
    except expat.ExpatError as error:
        raise SyntaxError(expat.ErrorString(error.code), (None, error.lineno, None, None)) from None
    except LookupError, ValueError:
        raise SyntaxError("its encoding cannot be read, so save it as UTF-8", (None, 1, None, None)) from None
    return "".join(pieces)
