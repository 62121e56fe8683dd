"""Pictures to teach, and ways to look at a knowledge base from outside."""

from PIL import Image, ImageDraw
from pyoxigraph import parse


def draw(label, variation=0):
    picture = Image.new("L", (100, 100), 255)
    pen, v = ImageDraw.Draw(picture), variation
    if label == "eight":
        pen.ellipse((32 - v, 10, 68 + v, 51), outline=0, width=4)
        pen.ellipse((28 - v, 47, 72 + v, 90 + v), outline=0, width=4)
    elif label == "ring":
        pen.ellipse((20 + v, 15, 80, 85), outline=0, width=4)
    elif label == "cross":
        pen.line((15, 15 + v, 85, 85), fill=0, width=4)
        pen.line((85, 15, 15 + v, 85), fill=0, width=4)
    else:
        pen.line([(10, 80), (30, 20 + v), (50, 80), (70, 20), (90, 80)], fill=0, width=4)
    return picture


LABELS = ["eight"] * 4 + ["ring"] * 3 + ["cross"] * 3 + ["zigzag"]
PICTURES = [draw(label, number % 4) for number, label in enumerate(LABELS)]


def exported_quads(kb, folder):
    kb.export(folder / "view.nq")
    return {str(quad) for quad in parse(path=folder / "view.nq")}


def values(kb, query, **options):
    """Return a query's rows as Python values, with `:` for the namespace of users' terms."""

    def plain(term):
        value = term.toPython()
        return value.replace("urn:wixkb:term:", ":") if isinstance(value, str) else value

    return [tuple(map(plain, row)) if len(row) > 1 else plain(row[0]) for row in kb.query(query, **options)]
