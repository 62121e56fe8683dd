"""Today's CSS, rewritten as the older CSS that the SVG renderer knows. It would draw black for what it does not."""

from collections.abc import Iterator, Mapping
from typing import Any

import tinycss2
from tinycss2.color4 import parse_color

from wixkb.support.errors import WixkbError

type Tokens = list[Any]
type Variables = Mapping[str, Tokens | None]
"""`None` for a variable that different rules give different values."""

PAINTS = ("fill", "stroke", "color", "stop-color")

_COLOUR_FUNCTIONS = ("rgb", "rgba", "hsl", "hsla", "hwb")
_MOST_NESTED, _MOST_TOKENS = 20, 10_000


def declarations_in(style: str | Tokens) -> dict[str, Tokens]:
    parsed = tinycss2.parse_blocks_contents(style, skip_comments=True, skip_whitespace=True)
    return {each.name: each.value for each in parsed if each.type == "declaration"}


def rules_in(sheet: str) -> Iterator[tuple[str, dict[str, Tokens]]]:
    """Yield each selector with its declarations. At-rules, such as those for a dark screen, are left out."""
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            yield tinycss2.serialize(rule.prelude), declarations_in(rule.content)


def text_of(tokens: Tokens | None) -> str:
    return str(tinycss2.serialize(tokens or [])).strip()


def plain_style(declarations: Mapping[str, Tokens], variables: Variables) -> str:
    """Filters are left out: blurs, glows and drop shadows take seconds to draw, and are no part of the shape."""
    values = {
        name: plain_value(name, value, variables)
        for name, value in declarations.items()
        if name != "filter" and not name.startswith("--")
    }
    return ";".join(f"{name}:{value}" for name, value in values.items() if value)


def plain_value(name: str, value: str | Tokens, variables: Variables) -> str:
    """Return a property's value with variables and colours worked out, as on a light screen."""
    tokens = _substituted(tinycss2.parse_component_value_list(value) if isinstance(value, str) else value, variables)
    function = next((each for each in tokens if each.type == "function"), None)
    if name not in PAINTS or function is None or function.lower_name in ("url", "icc-color"):
        return text_of(tokens)
    if function.lower_name not in _COLOUR_FUNCTIONS or (colour := parse_color(function)) is None:
        raise WixkbError(f"its colour {text_of([function])[:60]} is not supported. Give it as rgb(), or export as PNG.")
    red, green, blue = (round(255 * min(max(each or 0, 0), 1)) for each in colour.to("srgb").coordinates)
    return f"rgba({red},{green},{blue},{colour.alpha:g})"


def _substituted(tokens: Tokens, variables: Variables, depth: int = 0) -> Tokens:
    found: Tokens = []
    for token in tokens:
        if token.type != "function":
            found.append(token)
        elif depth > _MOST_NESTED or len(found) > _MOST_TOKENS:
            raise WixkbError("its CSS variables refer to one another without end. Export it as PNG.")
        elif token.lower_name in ("var", "light-dark"):
            comma = next((n for n, each in enumerate(token.arguments) if each == ","), len(token.arguments))
            chosen: Tokens | None = token.arguments[:comma]
            if token.lower_name == "var":
                chosen = variables.get(name := text_of(chosen), token.arguments[comma + 1 :])
            if chosen is None:
                raise WixkbError(
                    f"its CSS variable {name} differs from rule to rule, which is not supported. Export it as PNG."
                )
            found += _substituted(chosen, variables, depth + 1)
        else:
            found.append(
                tinycss2.ast.FunctionBlock(0, 0, token.name, _substituted(token.arguments, variables, depth + 1))
            )
    return found
