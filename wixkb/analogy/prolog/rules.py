"""Alignment rules: a handle on a Prolog rule set."""

import os
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.prolog.verdicts import RuleText, Shape, VerdictTable, verdict_table
from wixkb.cases import AttributeScheme, Predicate
from wixkb.cases.sexpr import read_text
from wixkb.support.digests import digest, files_digest
from wixkb.support.errors import WixkbError
from wixkb.support.resources import resource_folder

DEFAULT_RULES = "literal-similarity"
SHIPPED_RULES = (DEFAULT_RULES, "analogy", "mere-appearance")
MAX_RULE_CHARACTERS = 2_000_000
MAX_SECONDS = 600.0


@dataclass(frozen=True)
class Rules:
    """A rule set, by value: it can be pickled and hashed, and holds no process. Make one with `load_rules`."""

    name: str
    text: RuleText = field(repr=False)
    minimal_ascension: bool = False

    @property
    def fingerprint(self) -> str:
        """A token that changes with whatever could change a verdict."""
        return digest(self.text.source, self.text.defaults, self.text.version, self.minimal_ascension)

    def table(self) -> VerdictTable:
        """Return this process's memory of Prolog's answers."""
        return verdict_table(self.name, self.text, self.minimal_ascension)

    def attribute_worths(self, scheme: AttributeScheme) -> NDArray[np.float64]:
        """Return what pairing `(C x)` with `(C y)` adds to a score, for each attribute; 0 if they do not pair."""
        return _attribute_worths(self, scheme)

    def relation_worth(self, predicate: Predicate) -> float:
        """Return what pairing `(r a b)` with `(r c d)` adds to a score; 0 if they do not pair.

        >>> round(load_rules().relation_worth(Predicate("above")), 6)
        0.0085
        """
        return _relation_worth(self, predicate)

    def crosses(self, scheme: AttributeScheme, predicates: frozenset[Predicate]) -> bool:
        """Say whether a root with one of these attributes or predicates may pair with a root that has another."""
        return _crosses(self, scheme, predicates)

    def stored(self) -> StoredRules:
        """Return the rules as a knowledge base keeps them."""
        name, (source, defaults, seconds, *_) = Path(self.name).name, self.text
        if name in SHIPPED_RULES and (source, defaults) == _shipped(name).text[:2]:
            return StoredRules(name)
        are_defaults_shipped = defaults == _shipped(DEFAULT_RULES).text.source
        return StoredRules(name, source, "" if are_defaults_shipped else defaults, min(seconds, MAX_SECONDS))


class StoredRules(NamedTuple):
    """A rule set apart from any folder. What is shipped is known by its name alone, and so follows upgrades."""

    name: str = DEFAULT_RULES
    source: str = ""
    defaults: str = ""
    seconds: float = MAX_SECONDS

    def load(self) -> Rules:
        """Return these rules, to run in the Prolog program that is in use. Their text is vetted like any file's."""
        source = self.source or _shipped(self.name).text.source
        defaults = self.defaults or _shipped(DEFAULT_RULES).text.source
        return Rules(self.name, load_rules().text._replace(source=source, defaults=defaults, seconds=self.seconds))


type RulesSource = Rules | str | Path | None


@lru_cache(maxsize=64)
def _attribute_worths(rules: Rules, scheme: AttributeScheme) -> NDArray[np.float64]:
    return rules.table().plain_worths(_attribute_shapes(scheme))


@lru_cache(maxsize=4096)
def _relation_worth(rules: Rules, predicate: Predicate) -> float:
    return float(rules.table().plain_worths([Shape(predicate, 2, True)])[0])


@lru_cache(maxsize=4096)
def _crosses(rules: Rules, scheme: AttributeScheme, predicates: frozenset[Predicate]) -> bool:
    return rules.table().crosses([*_attribute_shapes(scheme), *(Shape(each, each.arity, True) for each in predicates)])


def _attribute_shapes(scheme: AttributeScheme) -> list[Shape]:
    return [Shape(Predicate(name, "attribute", 1), 1, True) for name in scheme.names]


def load_rules(name_or_path: RulesSource = None, *, seconds: float = 5.0) -> Rules:
    """Return a shipped rule set by name, or the rules in a file, which get `seconds` to answer each question.

    A file is vetted at once. The environment variable `WIXKB_RULES_DIR` names a copy of `rules/` to use instead.
    """
    if isinstance(name_or_path, Rules):
        return name_or_path
    name, folder = str(name_or_path or DEFAULT_RULES), os.environ.get("WIXKB_RULES_DIR", "")
    if name in SHIPPED_RULES:
        return _from_folder(name, folder) if folder else _shipped(name)
    if not Path(name).is_file():
        raise WixkbError(f"There are no rules {name!r}. Give a Prolog file, or one of {', '.join(SHIPPED_RULES)}.")
    source = read_text(name)
    if len(source) > MAX_RULE_CHARACTERS:
        raise WixkbError(f"{name} has over {MAX_RULE_CHARACTERS:,} characters, too many for a rule file. Shorten it.")
    rules = Rules(name, load_rules().text._replace(source=source, seconds=seconds))
    rules.table()
    return rules


@cache
def _shipped(name: str) -> Rules:
    return _from_folder(name, "")


def _from_folder(name: str, folder: str) -> Rules:
    path = Path(folder).resolve() if folder else resource_folder("rules")
    source, defaults = (read_text(path / "sets" / f"{each}.pl") for each in (name, DEFAULT_RULES))
    return Rules(name, RuleText(source, defaults, MAX_SECONDS, folder and str(path), files_digest(path.glob("*.pl"))))
