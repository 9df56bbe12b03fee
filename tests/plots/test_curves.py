import numpy as np
import pandas as pd
import pytest
import xarray as xr
from matplotlib.text import Text

from mirrorlab.pipeline.publish.canvas import paper_style, save
from mirrorlab.plots import style
from mirrorlab.plots.curves import curves

REGRET = xr.DataArray(
    np.random.default_rng(0).lognormal(size=(2, 5, 3)),
    {"algorithm": ["omd", "ogd"], "seed": range(5), "eta": [0.1, 0.2, 0.4]},
)


@pytest.fixture
def axes():
    with paper_style():
        yield style.page("A title", 1, 1, 3)[1][0, 0]


def drawn(axes):
    return [line for line in axes.lines if len(line.get_xdata())]


@pytest.mark.parametrize("scale", ["linear", "log"])
def test_a_curve_is_the_mean_inside_the_whole_range(axes, scale):
    axes.set_yscale(scale)
    curves(axes, REGRET, "eta", "regret", "algorithm")
    assert axes.get_yscale() == scale
    for seeds, line, band in zip(REGRET, drawn(axes), axes.collections, strict=True):
        assert line.get_color() == style.COLOURS[seeds.algorithm.item()]
        np.testing.assert_allclose(line.get_ydata(), seeds.mean("seed"))
        edges = np.unique(band.get_paths()[0].vertices[:, 1])
        np.testing.assert_allclose(edges, np.unique([seeds.min("seed"), seeds.max("seed")]))


@pytest.mark.parametrize("value", [np.inf, np.nan])
def test_a_seed_that_diverges_is_not_averaged_away(axes, value):
    regret = REGRET.copy()
    regret[1, 0, 2] = value
    curves(axes, regret, "eta", "regret", "algorithm")
    assert [list(line.get_xdata()) for line in drawn(axes)] == [[0.1, 0.2, 0.4], [0.1, 0.2]]


def test_curves_without_a_finite_value_leave_the_panel_empty(axes):
    curves(axes, REGRET * np.nan, "eta", "regret", "algorithm")
    assert not drawn(axes)


def test_users_labels_stay_text_and_keep_their_groups_apart(axes):
    names = ["_hidden", r"$\nonsense{$", "long " * 30 + "a", "long " * 30 + "b"]
    frame = pd.DataFrame({"x": 1.0, "y": [1.0, 2.0, 3.0, 4.0], "name": names})
    curves(axes, frame, "x", "y", "name")
    style.legend(axes.figure)
    axes.figure.draw_without_rendering()
    assert [line.get_ydata()[0] for line in drawn(axes)] == [1, 2, 3, 4]
    texts = [text.get_text() for text in axes.figure.legends[0].texts]
    assert texts[:2] == [" _hidden", r"\$\nonsense{\$"]


@pytest.mark.parametrize(("legend", "labels"), [(True, ["(1, 2)", "(1, 3)"]), (False, [])])
def test_groups_of_any_type_are_labelled_on_request(axes, legend, labels):
    frame = pd.DataFrame({"x": 1.0, "y": [1.0, 2.0], "pair": [(1, 2), (1, 3)]})
    curves(axes, frame, "x", "y", "pair", legend=legend)
    assert [line.get_ydata()[0] for line in drawn(axes)] == [1, 2]
    assert axes.get_legend_handles_labels()[1] == labels


def test_the_bytes_of_a_figure_repeat(tmp_path):
    for name in "ab":
        with paper_style():
            figure, ((axes,),) = style.page("A title", 1, 1, 3)
            curves(axes, REGRET, "eta", "regret", "algorithm")
            save(figure, tmp_path / f"{name}.png", tmp_path / f"{name}.pdf")
    for suffix in ("png", "pdf"):
        assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()


@pytest.mark.parametrize(
    ("limits", "labels"),
    [
        ((0.9, 11), ["1", "2", "5", "10"]),
        ((0.9, 1100), ["1", "10", "100", "1,000"]),
        ((9e-7, 1.1e-3), [f"10$^{{{power}}}$" for power in range(-6, -2)]),
    ],
)
def test_a_logarithmic_axis_is_labelled_in_six_points_or_more(axes, tmp_path, limits, labels):
    axes.set(yscale="log", ylim=limits)
    save(axes.figure, tmp_path / "figure.png")
    shown = [
        text for text in axes.get_yticklabels() if limits[0] < text.get_position()[1] < limits[1]
    ]
    assert [text.get_text() for text in shown] == labels
    for text in axes.figure.findobj(Text):
        assert text.get_fontsize() * (0.7 if "^" in text.get_text() else 1) >= 6
