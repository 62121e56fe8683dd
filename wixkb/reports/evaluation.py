"""An evaluation as one self-contained page."""

from wixkb.evaluation import Evaluation
from wixkb.ink import Drawing
from wixkb.inputs import source_name
from wixkb.support.html import ink_uri, render

_LARGEST_MATRIX = 60
_CONFUSIONS_LISTED = 15


def evaluation_page(evaluation: Evaluation, title: str) -> str:
    rows = evaluation.confusion
    labels = sorted({*rows, *(*row for row in rows.values())})
    confusions = [(count, truth, said) for truth, row in rows.items() for said, count in row.items() if said != truth]
    mistakes = [
        {
            "picture": ink_uri(subject.ink) if isinstance(subject, Drawing) else None,
            "source": source_name(subject),
            "truth": subject.label,
            "answer": answer,
        }
        for subject, answer in sorted(evaluation.mistakes, key=lambda mistake: -mistake.answer.confidence)
    ]
    return render(
        "reports/templates/evaluation.html",
        title=title,
        evaluation=evaluation,
        columns=labels if len(labels) <= _LARGEST_MATRIX else [],
        confusions=sorted(confusions, key=lambda confusion: -confusion[0])[:_CONFUSIONS_LISTED],
        wrong=sum(count for count, _, _ in confusions),
        mistakes=mistakes,
    )
