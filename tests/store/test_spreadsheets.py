import csv

from wixkb.exchange.sparql.queries import QueryResponse
from wixkb.exchange.sparql.spreadsheets import for_spreadsheets


def safe(body):
    return for_spreadsheets(QueryResponse("rows", "text/csv", body))


def test_a_formula_is_quoted_and_a_number_is_not():
    assert safe(b"a,b\r\n=SUM(A1),-1.5\r\n") == b"a,b\r\n'=SUM(A1),-1.5\r\n"


def test_an_answer_of_any_length_leaves_other_tables_readable():
    long = b"a\r\n" + b"x" * 200_000 + b"\r\n"
    assert safe(long) == long
    safe(b"a\r\n")
    assert next(csv.reader(["a longer cell than that"])) == ["a longer cell than that"]
