"""A scene dictionary's analysis as one page: the 1994 paper's Figures 6 to 10 and its tables."""

from collections.abc import Mapping
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter, PercentFormatter, StrMethodFormatter

from wixkb.scenes.analysis import WEIGHT_BINS, Analysis
from wixkb.support.html import figure_uri, render

_BLUE, _ORANGE, _GREEN, _GREY = "#1f5fa8", "#d9730d", "#1b7a43", "#5a6675"
_MOST_BARS = 40


def analysis_page(analysis: Analysis, name: str) -> str:
    """Return the page for the dictionary called `name`."""
    charts = {
        "words_per_scene": _histogram(analysis.words_per_scene, "words in the scene", "scenes"),
        "scenes_per_word": _histogram(analysis.scenes_per_word, "scenes with the word", "words", logarithmic=True),
        "recall": _recall(analysis),
        "entropy": _entropy(analysis),
        "words_to_single_out": _histogram(analysis.words_to_single_out, "words needed", "trials"),
        "overlap": _overlap(analysis),
        "weights": _weights(analysis),
    }
    figures = {key: figure_uri(cast(Figure, axes.figure)) for key, axes in charts.items()}
    return render("reports/templates/scene_analysis.html", name=name, analysis=analysis, figures=figures)


def _axes(across: str, up: str) -> Axes:
    axes = Figure(figsize=(5.2, 3.1)).subplots()
    axes.set(xlabel=across, ylabel=up, axisbelow=True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#e6eaef")
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    return axes


def _count_logarithmically(axes: Axes) -> None:
    axes.set_yscale("log")
    axes.set_ylim(0.7, max(12, 1.3 * axes.get_ylim()[1]))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.yaxis.set_minor_formatter(NullFormatter())


def _histogram(frequencies: Mapping[int, int], across: str, up: str, *, logarithmic: bool = False) -> Axes:
    axes = _axes(across, up)
    low, high = min(frequencies, default=1), max(frequencies, default=1)
    width = (high - low) // _MOST_BARS + 1
    edges = np.arange(low, high + width + 1, width) - 0.5
    axes.hist(list(frequencies), edges.tolist(), weights=list(frequencies.values()), color=_BLUE, rwidth=0.88)
    axes.set_xlim(max(low - 2 * width, 0), max(edges[-1] + width, 6))
    axes.yaxis.set_major_locator(MaxNLocator("auto", integer=True))
    if logarithmic:
        _count_logarithmically(axes)
    return axes


def _recall(analysis: Analysis) -> Axes:
    axes = _axes("words given", "scenes recalled")
    steps = analysis.recall
    words = [step.words for step in steps]
    axes.plot(words, [step.default for step in steps], "o-", color=_BLUE, label="default")
    axes.plot(words, [step.wave for step in steps], "s-", color=_ORANGE, markersize=4, label="WAVE")
    axes.plot(words, [step.exact for step in steps], "^:", color=_GREEN, markersize=4, label="EXACT")
    axes.plot(words, [step.theory for step in steps], "--", color=_GREY, label="theory")
    axes.set_ylim(-0.02, 1.03)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False)
    return axes


def _entropy(analysis: Analysis) -> Axes:
    axes = _axes("words given", "bits")
    steps = analysis.recall
    left = [analysis.self_information, *(step.conditional_entropy for step in steps)]
    gains = [step.mutual_information for step in steps]
    axes.bar(range(1, len(left)), gains, color=_ORANGE, alpha=0.6, label="mutual information of the last word")
    axes.plot(range(len(left)), left, "o-", color=_BLUE, label="conditional entropy")
    axes.legend(frameon=False)
    return axes


def _overlap(analysis: Analysis) -> Axes:
    axes = _axes("words in common", "pairs of scenes")
    curves = (
        ("words", "o-", _BLUE, "compounds whole"),
        ("simple_words", "s-", _ORANGE, "compounds split"),
        ("without_trivial_words", "^:", _GREEN, "split, without trivial words"),
        ("theory", "--", _GREY, "theory"),
    )
    for key, style, colour, label in curves:
        shares = analysis.overlap[key]
        axes.semilogy(list(shares), list(shares.values()), style, color=colour, markersize=3, linewidth=1, label=label)
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.legend(frameon=False)
    return axes


def _weights(analysis: Analysis) -> Axes:
    axes = _axes("weight, P(scene | word)", "links")
    tops = np.array(list(analysis.weights))
    axes.bar(tops - 0.5 / WEIGHT_BINS, list(analysis.weights.values()), 0.88 / WEIGHT_BINS, color=_BLUE)
    axes.set(xlim=(0, 1.01), xticks=np.linspace(0, 1, 6))
    _count_logarithmically(axes)
    return axes
