"""Where a vocabulary comes from: a `.vcb` file, or the way in which facts use their predicates."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from wixkb.cases.sexpr import Form, error_at, parse_forms, read_text
from wixkb.cases.terms import Term, as_attribute
from wixkb.cases.vocabulary import Predicate, PredicateKind, Vocabulary
from wixkb.support.errors import WixkbError

HIERARCHY_PREDICATES = frozenset({"genls", "genlpreds"})

_KINDS: dict[str, PredicateKind] = {
    "relation": "relation",
    "attribute": "attribute",
    "function": "function",
    "logical": "logical",
    "taxonomy": "relation",
}
_CONNECTIVES = {"and", "or", "not", "implies", "iff", "xor"}
_TAKE_STATEMENTS = _CONNECTIVES | {
    *("cause", "causes", "enable", "enables", "prevent", "prevents", "allow", "allows", "follow", "follows"),
    *("believe", "believes", "desire", "desires", "want", "wants", "know", "knows", "realize", "realizes"),
    *("because", "before", "after", "during", "then", "leads-to", "causes-propprop"),
}
_TAKE_QUANTITIES = {
    *("greater", "greater-than", "greaterthan", "less", "less-than", "lessthan", "equal", "equals", "equal-to"),
    *(">", "<", ">=", "<=", "=", "qprop", "qprop+", "qprop-", "i+", "i-"),
}
_UNORDERED = {"and", "or"}


def form_head(form: Form) -> str:
    """Return a form's first symbol in lower case, without a Lisp package such as `sme:`."""
    return form[0].lower().rpartition(":")[2] if form and isinstance(form[0], str) else ""


def read_vocabulary(path: str | Path) -> Vocabulary:
    """Read the `defpredicate`, `defubiquitous-predicate` and `genls` forms of a `.vcb` file, ignoring case."""
    vocabulary = declared_in(parse_forms(read_text(path).lower(), path), path)
    if not vocabulary:
        raise WixkbError(f"{path} declares no predicate. A vocabulary has forms like (defpredicate hot (x) attribute).")
    return vocabulary


def declared_in(forms: Iterable[Form], source: str | Path) -> Vocabulary:
    """Return the vocabulary that `forms` declare. Of two declarations of a name, the later holds."""
    vocabulary = Vocabulary()
    ubiquitous: list[str] = []
    links: list[tuple[str, str]] = []
    for form in forms:
        head, symbols = form_head(form), [part for part in form[1:] if isinstance(part, str)]
        if head == "defpredicate":
            predicate = _declaration(form, source)
            vocabulary[predicate.name] = predicate
        elif head == "defubiquitous-predicate":
            ubiquitous += symbols
        elif head in HIERARCHY_PREDICATES:
            if len(symbols) != 2:
                raise error_at(source, form.line, f"write ({form[0]} SPECIFIC GENERAL).")
            links.append((symbols[0], symbols[1]))
    for name in vocabulary.keys() & ubiquitous:
        vocabulary[name] = vocabulary[name]._replace(ubiquitous=True)
    for name, parent in links:
        vocabulary.setdefault(name, Predicate(name, "attribute", 1))  # A collection needs no declaration.
        vocabulary.add_parent(name, parent)
    return vocabulary


def _declaration(form: Form, source: str | Path) -> Predicate:
    match form:
        case [_, str(name), Form() | "nil" as arguments, str(kind), *rest]:
            if kind not in _KINDS:
                raise error_at(source, form.line, f"{kind!r} is no kind of predicate. Use one of {', '.join(_KINDS)}.")
            flags = {key for key, value in pairwise(rest) if isinstance(key, str) and value != "nil"}
            arity = len(arguments) if isinstance(arguments, Form) else 0
            return Predicate(name, _KINDS[kind], arity, ":commutative?" in flags, ":n-ary?" in flags)
    raise error_at(source, form.line, "write (defpredicate NAME (ARGUMENT...) KIND).")


def infer_vocabulary(facts: Iterable[Term], known: Vocabulary | None = None) -> Vocabulary:
    """Return `known`, together with a guess at each other predicate of `facts`.

    A predicate is a function if its name ends in `Fn`; if it is compared, as by `greater`, or is a function's argument;
    or if it has one argument and occurs only inside relations that are not known to take statements, as `cause` does.
    Of the rest, those with one argument are attributes. `and` and `or` are commutative.

    >>> guess = infer_vocabulary([("cause", ("greater", ("speed", "a"), ("speed", "b")), ("tired", "b"))])
    >>> {name: predicate.kind for name, predicate in guess.items()}
    {'cause': 'relation', 'greater': 'relation', 'speed': 'function', 'tired': 'attribute'}
    """
    vocabulary = Vocabulary(known or {})
    arities: dict[str, set[int]] = defaultdict(set)
    holders: dict[str, set[str]] = defaultdict(set)
    seen: set[int] = set()  # By identity, since named facts are shared and may be huge when written out.

    def visit(term: tuple[Term, ...]) -> None:
        if id(term) not in seen:
            seen.add(id(term))
            head, *arguments = as_attribute(term)
            arities[str(head)].add(len(arguments))
            for argument in arguments:
                if not isinstance(argument, str):
                    holders[str(as_attribute(argument)[0])].add(str(head))
                    visit(argument)

    for fact in [fact for fact in facts if not isinstance(fact, str)]:
        visit(fact)
    unknown = [name for name in arities if name not in vocabulary]
    functions = {name for name, predicate in vocabulary.items() if predicate.kind == "function"}

    def is_function(name: str) -> bool:
        above = {holder.lower() for holder in holders[name]}
        if name.endswith(("Fn", "-fn")):
            return True
        if name.lower() in _TAKE_STATEMENTS | _TAKE_QUANTITIES or above & _TAKE_STATEMENTS:
            return False
        return bool(above & _TAKE_QUANTITIES or holders[name] & functions or (above and arities[name] == {1}))

    while found := {name for name in unknown if name not in functions and is_function(name)}:
        functions |= found
    for name in unknown:
        arity, unordered = max(arities[name]), name.lower() in _UNORDERED
        kind: PredicateKind = "attribute" if arity == 1 else "relation"
        if name in functions or name.lower() in _CONNECTIVES:
            kind = "function" if name in functions else "logical"
        vocabulary[name] = Predicate(name, kind, arity, unordered, unordered or len(arities[name]) > 1)
    return vocabulary


def describe_guesses(predicates: Iterable[Predicate]) -> str:
    """Say what was assumed of inferred predicates."""
    groups: dict[str, list[str]] = defaultdict(list)
    for predicate in predicates:
        kind = "connective" if predicate.kind == "logical" else predicate.kind
        groups[f"{'commutative ' * predicate.commutative}{kind}s"].append(predicate.name)
    return "; ".join(
        f"{kind}: {', '.join(names[:12])}{f' and {len(names) - 12} more' * (len(names) > 12)}"
        for kind, names in sorted(groups.items())
    )
