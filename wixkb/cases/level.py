"""Levels of description. Recognition, RDF and explanations all see an example through these."""

import inspect
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from wixkb.cases.case import AttributeScheme, Case
from wixkb.cases.ontology import declarations
from wixkb.support.digests import code_digest, digest


@dataclass(frozen=True, eq=False)
class View:
    """One example at one level."""

    case: Case

    @property
    def names(self) -> dict[str, str]:
        """What an explanation calls each entity, where that is not the entity's own name."""
        return {}

    @property
    def intricacy(self) -> float:
        """How much there is in it to vary. The more there is, the less alike a label's examples usually are."""
        return 0.0

    def holds(self, finer: View) -> NDArray[np.bool_]:
        """Say which of its entities (rows) hold each entity (columns) of another view of the same example."""
        return np.equal.outer(np.array(self.case.entities, object), np.array(finer.case.entities, object))


@dataclass(frozen=True)
class Level(ABC):
    """One way to describe an example as a case. A subclass's fields are its options."""

    name: ClassVar[str]
    """Its terms are declared in `ontology/NAME.ttl`."""
    version: ClassVar[int]
    """Raised whenever an example comes to be described otherwise. Golden tests insist on it."""
    noun: ClassVar[str] = "entity"
    """What its entities are called in a generalisation: `part` gives `part-1`, `part-2` and so on."""
    holding: ClassVar[str] = "liesOn"
    """The relation from an entity of a finer level to the entity of this one that holds it."""
    is_bulky: ClassVar[bool] = False
    """Whether it has so many facts that a query sees them only on request."""
    is_in_ontology: ClassVar[bool] = True
    """Whether its predicates are wixkb's own, and not a user's."""
    shared_code: ClassVar[tuple[Path, ...]] = ()
    """What it depends on outside its own folder."""

    @abstractmethod
    def view(self, content: Any, name: str = "example") -> View:
        """Describe an example."""

    @property
    def scheme(self) -> AttributeScheme | None:
        """What each bit means, if its cases pack their attributes."""
        return None

    @cached_property
    def fingerprint(self) -> str:
        """A token that changes with the level's version, options, ontology or code, and so with any constant."""
        code = code_digest(Path(inspect.getfile(type(self))).parent, *self.shared_code)
        return digest(self.name, self.version, repr(self), declarations(self.name), code)


@dataclass(frozen=True)
class Facts(Level):
    """A relational description, as it was given."""

    name = "facts"
    version = 1
    is_in_ontology = False

    def view(self, content: Case, name: str = "example") -> View:
        return View(replace(content, name=name))
