"""The s-expression reader behind every Lisp-like format."""

import re
from pathlib import Path

from wixkb.support.errors import WixkbError

MAX_DEPTH = 200
MAX_FILE_BYTES = 200_000_000

_TOKEN = re.compile(
    r"""(?P<open>\() | (?P<close>\)) | (?P<newline>\n) | ;[^\n]* | (?P<block>\#\|)
      | "(?P<string>(?:[^"\\]++|\\.)*+)"
      | (?P<atom>(?:[^\s();"|]++|\|[^|\n]*+\|)++)
      | (?P<stray>\S)""",
    re.VERBOSE | re.DOTALL,
)
_BLOCK_MARK = re.compile(r"#\||\|#")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


class Text(str):
    """What stood between double quotes, with its escapes undone. A symbol or a number is a plain `str`."""

    def quoted(self) -> str:
        return '"' + self.replace("\\", "\\\\").replace('"', '\\"') + '"'


class Form(list["Form | str"]):
    """A parenthesised list, which knows the line on which it opened."""

    __slots__ = ("line",)
    line: int


def error_at(source: str | Path, line: int, problem: str) -> WixkbError:
    """Return the error for a problem on a line of a file. Line 0 stands for input that has no lines."""
    return WixkbError(f"{source}, line {line}: {problem}" if line else f"{source}: {problem}")


def read_text(path: str | Path) -> str:
    """Return the text of a UTF-8 file."""
    try:
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise WixkbError(f"{path} is larger than {MAX_FILE_BYTES // 10**6} MB. Split it into smaller files.")
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise error_at(path, line, "this is not UTF-8 text. Save the file as UTF-8.") from None
    except OSError as error:
        raise WixkbError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def read_forms(path: str | Path) -> list[Form]:
    """Return the top-level forms of a file."""
    return parse_forms(read_text(path), path)


def parse_forms(text: str, source: str | Path = "text") -> list[Form]:
    """Return the top-level forms of `text`, keeping the case of symbols. `source` names the text in messages.

    >>> forms = parse_forms('; weather\\n(says Ann "hot; dry") #| not this |# (hot (day 1))')
    >>> forms, forms[0].line
    ([['says', 'Ann', 'hot; dry'], ['hot', ['day', '1']]], 2)
    """
    top = current = Form()
    enclosing: list[Form] = []
    line, position = 1, int(text.startswith("\ufeff"))
    while token := _TOKEN.search(text, position):
        kind, position = token.lastgroup, token.end()
        if kind == "atom":
            if enclosing:
                current.append(token[0])
            elif token[0] != "'":
                raise error_at(source, line, f"{token[0][:40]!r} is outside any form. {_closed_early(top)}")
        elif kind == "open":
            if len(enclosing) == MAX_DEPTH:
                problem = f"this form nests more than {MAX_DEPTH} deep. Look for missing closing parentheses."
                raise error_at(source, enclosing[1].line, problem)
            form = Form()
            form.line = line
            current.append(form)
            enclosing.append(current)
            current = form
        elif kind == "close":
            if not enclosing:
                raise error_at(source, line, f"this closing parenthesis has no opening one. {_closed_early(top)}")
            current = enclosing.pop()
        elif kind == "newline":
            line += 1
        elif kind == "string":
            if not enclosing:
                raise error_at(source, line, f"a string is outside any form. {_closed_early(top)}")
            current.append(Text(_ESCAPE.sub(r"\1", token["string"].replace("\r\n", "\n"))))
            line += token[0].count("\n")
        elif kind == "block":
            position = _end_of_block_comment(text, position, source, line)
            line += text.count("\n", token.start(), position)
        elif kind == "stray":
            raise error_at(source, line, f"the {token[0]} here is never closed. Add the closing {token[0]}.")
    if enclosing:
        outermost = [*enclosing, current][1]
        suspect = _suspect(outermost, text.split("\n"))
        hint = f", probably in the form on line {suspect}" if suspect != outermost.line else ""
        raise error_at(source, outermost.line, f"the parenthesis opened here is never closed. Add the missing ){hint}.")
    return [form for form in top if isinstance(form, Form)]


def _closed_early(top: Form) -> str:
    if top and isinstance(top[-1], Form):
        return f"Remove it, or look for an extra ) in the form that starts on line {top[-1].line}."
    return "Remove it, or start a comment with a semicolon."


def _end_of_block_comment(text: str, start: int, source: str | Path, line: int) -> int:
    depth = 1
    for mark in _BLOCK_MARK.finditer(text, start):
        depth += 1 if mark[0] == "#|" else -1
        if depth == 0:
            return mark.end()
    raise error_at(source, line, "the comment opened here with #| is never closed. Add |#.")


def _suspect(unclosed: Form, lines: list[str]) -> int:
    """Return the first line with a form that swallows a later line which is indented no further than itself."""

    def indent(form: Form) -> int:
        text = lines[form.line - 1].expandtabs()
        return len(text) - len(text.lstrip(" ("))

    def swallowing(form: Form) -> int:
        for part in form:
            if isinstance(part, Form):
                if isinstance(form[0], str) and part.line > form.line and indent(part) <= indent(form):
                    return form.line
                if found := swallowing(part):
                    return found
        return 0

    return swallowing(unclosed) or unclosed.line
