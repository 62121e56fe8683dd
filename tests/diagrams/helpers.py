import json
from pathlib import Path

from PIL import Image


def saved_as_coco(folder, samples):
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    labels, coco = sorted({each.label for sample in samples for each in sample.truth.symbols}), {}
    coco["categories"] = [{"id": number, "name": label} for number, label in enumerate(labels)]
    coco["images"] = [{"id": number, "file_name": sample.truth.input} for number, sample in enumerate(samples)]
    coco["annotations"] = [
        {"image_id": number, "category_id": labels.index(each.label), "bbox": each.box}
        for number, sample in enumerate(samples)
        for each in sample.truth.symbols
    ]
    for sample in samples:
        Image.fromarray(sample.pixels).save(folder / sample.truth.input)
    (folder / "boxes.json").write_text(json.dumps(coco))
    return folder


def differences(truth, diagram, scale=1, margin=0):
    """Return what is only in one of two diagrams. A symbol stands for the true one that its middle is in."""

    def true_id(symbol):
        x, y = ((start + size / 2 - margin) / scale for start, size in (symbol.box[::2], symbol.box[1::2]))
        around = (
            each for each in truth.symbols if 0 < x - each.box[0] < each.box[2] and 0 < y - each.box[1] < each.box[3]
        )
        return next((each.id for each in around), f"stray {symbol.id}")

    def facts(of, ids):
        return {
            *((ids[each.id], each.label) for each in of.symbols),
            *((ids[each.source], ids[each.target], each.dashed) for each in of.links),
            *(frozenset(map(ids.get, wire)) for wire in of.wires),
        }

    own = {each.id: each.id for each in truth.symbols}
    return facts(truth, own) ^ facts(diagram, {each.id: true_id(each) for each in diagram.symbols})
