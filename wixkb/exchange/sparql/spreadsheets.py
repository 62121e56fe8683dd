"""A query's answer as CSV that is safe to open in a spreadsheet."""

import csv
import io
import logging
import re

from pyoxigraph import RdfFormat, parse

from wixkb.exchange.sparql.queries import QueryResponse

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_FORMULA = re.compile(r"\s*[=+@-](?![\d.]+(?:[eE][+-]?\d+)?\Z).*\w", re.DOTALL)


def for_spreadsheets(response: QueryResponse) -> bytes:
    """Return CSV in which no cell would run as a formula, from an answer in CSV or N-Triples."""
    if response.kind == "graph":
        triples = (quad.triple for quad in parse(response.body, RdfFormat.N_TRIPLES))
        rows = [
            ["subject", "predicate", "object"],
            *([getattr(n, "value", str(n)) for n in nodes] for nodes in triples),
        ]
    else:
        csv.field_size_limit(max(csv.field_size_limit(), len(response.body)))  # It holds for the whole process.
        rows = list(csv.reader(io.StringIO(response.body.decode(), newline="")))
    return safe_csv(rows)


def safe_csv(rows: list[list[str]]) -> bytes:
    rows = [[_CONTROL.sub(lambda odd: ascii(odd[0])[1:-1], cell) for cell in row] for row in rows]
    safe = [[f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in rows]
    if safe != rows:
        logging.getLogger("wixkb").warning(
            "Text that a spreadsheet would run as a formula has a ' in front. JSON leaves it as it is."
        )
    output = io.StringIO()
    csv.writer(output).writerows(safe)
    return output.getvalue().encode()
