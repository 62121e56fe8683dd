"""Which extension means which format."""

from enum import Enum
from pathlib import Path

from pyoxigraph import RdfFormat

from wixkb.support.errors import WixkbError


class Logic(Enum):
    """The formats that hold sentences, not triples."""

    KRF = "KRF"
    KIF = "KIF"
    PROLOG = "Prolog"


FORMATS: dict[str, RdfFormat | Logic] = {
    ".trig": RdfFormat.TRIG,
    ".nq": RdfFormat.N_QUADS,
    ".nquads": RdfFormat.N_QUADS,
    ".jsonld": RdfFormat.JSON_LD,
    ".ttl": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".rdf": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
    ".xml": RdfFormat.RDF_XML,
    ".krf": Logic.KRF,
    ".meld": Logic.KRF,
    ".kif": Logic.KIF,
    ".pl": Logic.PROLOG,
}


def is_rdf(path: Path) -> bool:
    return isinstance(FORMATS.get(uncompressed(path).suffix.lower()), RdfFormat)


def uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def format_of(path: Path) -> RdfFormat | Logic:
    """Return the format that a file's extension names."""
    if path.suffix.lower() not in FORMATS:
        raise WixkbError(f"{path} does not end in the extension of a format. Use one of {' '.join(FORMATS)}.")
    return FORMATS[path.suffix.lower()]
