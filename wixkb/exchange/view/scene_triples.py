"""The scene dictionary as RDF, in the terms of `ontology/scenes.ttl`, and sightings read back from it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Quad

from wixkb.cases.ontology import RDF, RDFS, WIX
from wixkb.scenes.dictionary import Dictionary
from wixkb.scenes.sighting import Mention, Sighting, make_sighting
from wixkb.support.errors import WixkbError

GRAPH = NamedNode("urn:wixkb:scenes")
_TYPE = NamedNode(RDF + "type")
_LABEL = NamedNode(RDFS + "label")
_SIGHTING = "urn:wixkb:sighting:"

_Value = NamedNode | str | int | float


def quads(sightings: Sequence[Sighting]) -> Iterator[Quad]:
    """Yield every sighting in full, then the graph of scenes, words, senses and weights that follows from them."""
    dictionary = Dictionary(sightings)
    words = [_node("word", key) for key in dictionary.lexicon.keys]
    for number, sighting in enumerate(sightings, 1):
        mentioned = dict.fromkeys(words[dictionary.lexicon.add(word)] for word in sighting.words)
        scene = dictionary.scenes[dictionary.number_of(sighting.scene)]
        yield from _sighting_quads(sighting._replace(scene=scene.name), number, mentioned)
    for word, spelling in zip(words, dictionary.lexicon.spellings, strict=True):
        yield from _describe(word, "Word", spelling)
    for category in dict.fromkeys(*scene.categories for scene in dictionary.scenes):
        yield from _describe(_node("scene-category", category), "SceneCategory", category)
    yield from _scene_quads(dictionary, words)
    yield from _sense_quads(dictionary, words)


def sightings_from(found: Iterable[Quad]) -> list[Sighting]:
    """Return the sightings that some quads describe, in order. Weights follow from them."""
    about: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for subject, predicate, value, _ in found:
        if isinstance(subject, NamedNode) and isinstance(value, NamedNode | Literal):
            about[subject.value][predicate.value.removeprefix(WIX)].append(value.value)

    def one(node: str, name: str, default: str | None = None) -> str:
        value, *others = set(about[node][name]) or [default]
        if others or value is None:
            raise WixkbError(f"<{node}> must have exactly one {name.replace(RDFS, 'rdfs:')}. Correct the file.")
        return value

    numbered = []
    for node in [node for node in about if node.startswith(_SIGHTING)]:
        senses = [Mention(one(m, "spelling"), one(m, "senseName"), one(m, "gloss", "")) for m in about[node]["mention"]]
        scene = one(one(node, "sightingOf"), _LABEL.value)
        category = one(node, "categoryName", "")
        sighting = make_sighting(node.removeprefix(_SIGHTING), scene, category, about[node]["spelling"], senses)
        number = one(node, "sightingNumber", "")
        numbered.append((len(number), number, sighting))
    return [sighting for *_, sighting in sorted(numbered)]


def _sighting_quads(sighting: Sighting, number: int, words: Iterable[NamedNode]) -> Iterator[Quad]:
    node = NamedNode(_SIGHTING + sighting.id)
    mentions = [NamedNode(f"urn:wixkb:mention:{sighting.id}:{place}") for place in range(len(sighting.senses))]
    yield from _describe(
        node,
        "Sighting",
        sightingNumber=[number],
        sightingOf=[_node("scene", sighting.scene)],
        categoryName=[sighting.category],
        spelling=sighting.words,
        seenWith=words,
        mention=mentions,
    )
    for mention, (word, sense, gloss) in zip(mentions, sighting.senses, strict=True):
        yield from _describe(mention, "Mention", spelling=[word], senseName=[sense], gloss=[gloss])


def _scene_quads(dictionary: Dictionary, words: list[NamedNode]) -> Iterator[Quad]:
    for number, scene in enumerate(dictionary.scenes):
        node = _node("scene", scene.name)
        terms, counts = dictionary.terms_of(number)
        yield from _describe(
            node,
            "Scene",
            scene.name,
            inCategory=[_node("scene-category", category) for category in scene.categories],
            timesSeen=[len(scene.lengths)],
            hasWord=[words[term] for term in terms],
        )
        for term, count, total in zip(terms, counts.tolist(), dictionary.frequencies(terms).tolist(), strict=True):
            link = _node("scene-word", scene.name, dictionary.lexicon.keys[term])
            yield from _describe(
                link, "Association", scene=[node], word=[words[term]], timesSeen=[count], weight=[count / total]
            )


def _sense_quads(dictionary: Dictionary, words: list[NamedNode]) -> Iterator[Quad]:
    for term, senses in dictionary.senses.items():
        key = dictionary.lexicon.keys[term]
        for name, sense in senses.items():
            node = _node("sense", key, name)
            yield from _describe(
                node, "WordSense", name, senseOf=[words[term]], gloss=[sense.gloss], timesSeen=[sense.scenes.total()]
            )
            for scene in sense.scenes:
                link = _node("scene-word", dictionary.scenes[scene].name, key)
                yield Quad(link, NamedNode(WIX + "sense"), node, GRAPH)


def _describe(node: NamedNode, collection: str, label: str = "", **properties: Iterable[_Value]) -> Iterator[Quad]:
    """Yield a node's type, label and properties, leaving out empty text."""
    yield Quad(node, _TYPE, NamedNode(WIX + collection), GRAPH)
    if label:
        yield Quad(node, _LABEL, Literal(label), GRAPH)
    for name, values in properties.items():
        predicate = NamedNode(WIX + name)
        for value in values:
            if isinstance(value, NamedNode):
                yield Quad(node, predicate, value, GRAPH)
            elif value != "":
                yield Quad(node, predicate, Literal(value), GRAPH)


def _node(kind: str, *names: str) -> NamedNode:
    return NamedNode(":".join(["urn:wixkb", kind, *(quote(name, safe="") for name in names)]))
