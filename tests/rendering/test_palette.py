from forest.rendering.palette import COLORS, MARKERS


def test_colors_and_markers_are_distinct():
    assert (len(set(COLORS)), len(set(MARKERS))) == (30, 11)
