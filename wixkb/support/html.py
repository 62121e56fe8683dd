"""What every page shares: the template environment, and pictures inlined as data URIs."""

import base64
import io

import jinja2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
lazy import matplotlib
lazy from matplotlib.figure import Figure

from wixkb.support.resources import PACKAGE
from wixkb.support.version import __version__

environment = jinja2.Environment(
    loader=jinja2.FileSystemLoader(PACKAGE),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
environment.globals["version"] = __version__
environment.filters["percent"] = "{:.1%}".format


def render(template: str, **context: object) -> str:
    """Fill in a template, named by its path in the package. Every value is escaped, so users' text stays text."""
    return environment.get_template(template).render(context)


def figure_uri(figure: Figure) -> str:
    """Return a Matplotlib figure as an SVG data URI for an `<img>`. Equal figures give equal text."""
    svg = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "wixkb"}):
        figure.savefig(svg, format="svg", bbox_inches="tight", metadata={"Date": None, "Creator": None})
    return _data_uri("image/svg+xml", svg.getvalue())


def ink_uri(ink: NDArray[np.uint8]) -> str:
    """Return ink (255 where the pen went) as a PNG data URI, dark on white.

    >>> ink_uri(np.zeros((2, 2), np.uint8))[:22]
    'data:image/png;base64,'
    """
    png = io.BytesIO()
    Image.fromarray(255 - ink).save(png, format="png")
    return _data_uri("image/png", png.getvalue())


def jpeg_uri(image: Image.Image) -> str:
    jpeg = io.BytesIO()
    image.save(jpeg, "jpeg", quality=85)
    return _data_uri("image/jpeg", jpeg.getvalue())


def _data_uri(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
