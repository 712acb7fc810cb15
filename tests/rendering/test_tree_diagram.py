"""The diagram's geometry and text, read back from its SVG."""

import itertools
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from forest.rendering.palette import COLORS
from tests.support.api import create_context, fetch_json

NAMESPACES = {"": "http://www.w3.org/2000/svg"}


def parse_cards(svg):
    """Each node's element and (left, top, right, bottom), by path."""
    cards = {}
    for element in ElementTree.fromstring(svg).findall("g[@role='treeitem']", NAMESPACES):
        x, y = parse_numbers(element.get("transform"))
        width, height = (float(element.find("rect", NAMESPACES).get(name)) for name in ("width", "height"))
        cards[element.get("data-key")] = element, (x - width / 2, y, x + width / 2, y + height)
    return cards


def parse_numbers(text):
    return [float(number) for number in re.findall(r"-?[\d.]+", text)]


@pytest.mark.parametrize("dataset", ["spiral", "quadrants", "xsinx", "penguins", "mushrooms"])
def test_cards_lie_below_their_parents_without_overlap(dataset):
    response = fetch_json("flowchart", dataset=dataset, trees=1, unfold="all")
    boxes = {path: box for path, (_, box) in parse_cards(response["svg"]).items()}
    _, _, width, height = parse_numbers(ElementTree.fromstring(response["svg"]).get("viewBox"))
    assert len(boxes) == 2 * response["root"]["leaf_count"] - 1
    for path, (left, top, right, bottom) in boxes.items():
        assert 0 <= left < right <= width
        assert boxes.get(path[:-1], [0] * 4)[3] < top < bottom <= height
    for a, b in itertools.combinations(boxes.values(), 2):
        assert a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1]


@pytest.mark.parametrize(("width", "height"), [(320, 330), (480, 330), (1100, 600)])
def test_large_tree_is_folded_to_its_box(width, height):
    response = fetch_json("flowchart", dataset="spiral", trees=1, diagram_width=width, diagram_height=height)
    _, _, actual_width, actual_height = parse_numbers(ElementTree.fromstring(response["svg"]).get("viewBox"))
    assert 0.6 * height < actual_height <= height
    assert actual_width <= width
    assert "leaves</text>" in response["svg"]


def test_query_path_is_whole_even_if_folded():
    paths = ((row, fetch_json("flowchart", dataset="spiral", trees=1, point=row)["query_path"]) for row in range(1, 99))
    row, path = next((row, path) for row, path in paths if len(path) == 13)
    svg = fetch_json("flowchart", dataset="spiral", trees=1, point=row, unfold="-r", diagram_width=320)["svg"]
    on_path = [key for key, (element, _) in parse_cards(svg).items() if "on-path" in element.get("class")]
    assert on_path == [path[:length] for length in range(1, 14)]


def test_edge_widths_are_proportional_to_class_counts():
    response = fetch_json("flowchart", trees=1, depth=1)
    bands = ElementTree.fromstring(response["svg"]).findall("g/g[@fill='none']/path", NAMESPACES)
    widths = np.array([float(band.get("stroke-width")) for band in bands])
    counts = np.ravel([child["class_counts"] for child in response["root"]["children"]])
    assert [band.get("stroke") for band in bands] == [*COLORS[:2]] * 2
    assert widths / widths.sum() == pytest.approx(counts / counts.sum(), abs=1e-3)


@pytest.mark.parametrize("settings", [{}, {"dataset": "mushrooms", "tree": 2}], ids=str)
def test_histogram_bars_on_each_side_of_threshold_add_up_to_children(settings):
    response = fetch_json("flowchart", trees=2, depth=1, **settings)
    *bars, threshold = parse_cards(response["svg"])["r"][0].findall("g/path", NAMESPACES)
    threshold_x = parse_numbers(threshold.get("d"))[0]
    heights = np.zeros((2, 2))
    for bar in bars:
        for x, _, height in np.reshape(parse_numbers(bar.get("d")), (-1, 3)):
            heights[int(x > threshold_x), COLORS.index(bar.get("stroke"))] += height
    counts = np.array([child["class_counts"] for child in response["root"]["children"]])
    assert heights / heights.sum() == pytest.approx(counts / counts.sum(), abs=0.005)


def test_user_text_stays_text():
    name, label = "<script>a&b</script>", '"><img src=x>'
    content = f'{name},kind\n1,"""><img src=x>"\n2,"""><img src=x>"\n3,b\x01\n4,b\x01\n'.encode()
    response = fetch_json("flowchart", content, dataset="file", label=2, columns=1, trees=1, bootstrap=0)
    root = ElementTree.fromstring(response["svg"])
    assert {element.tag.split("}")[1] for element in root.iter()} == {"svg", "g", "rect", "path", "text", "title"}
    assert name in "".join(root.itertext())
    assert label in "".join(root.itertext())


def test_weighted_percentages_say_so():
    plain, weighted = (fetch_json("rules", dataset="imbalanced", depth=2, class_weight=w) for w in ("none", "balanced"))
    assert (plain["text"].count("by weight"), weighted["text"].count("% by weight")) == (0, 3)


def test_rules_predict_as_the_tree_does():
    settings = {"dataset": "spiral", "trees": 1}
    lines, context = fetch_json("rules", **settings)["text"].splitlines(), create_context(**settings)

    def follow_rules(row):
        index = 0
        while rule := re.search(r"([xy]) ≤ (\S+)\?", lines[index]):
            index += 1
            if row["xy".index(rule[1])] > float(rule[2].replace("−", "-")):
                column = lines[index].index("├")
                index = next(other for other in range(index, len(lines)) if lines[other][column] == "└")
        return re.search(r": (\w+) \(", lines[index])[1]

    y_pred = context.forest.task.get_y_pred(context.forest.training_predictions)
    assert [follow_rules(row) for row in context.dataset.matrix] == [context.dataset.classes[y] for y in y_pred]


@pytest.mark.parametrize("width", [300, 380])
def test_long_class_names_wrap_so_that_four_leaves_fit_a_side_column(width):
    settings = {"dataset": "dilemma", "trees": 1, "bootstrap": 0, "random_feature": 0}
    cards = parse_cards(fetch_json("flowchart", **settings, diagram_width=width, diagram_height=320)["svg"])
    lines = [
        [text.text for text in element.findall("text", NAMESPACES)]
        for element, _ in cards.values()
        if "leaf" in element.get("class")
    ]
    assert len(lines) == 4
    assert ["both serve", "2 years", "n = 1"] in lines
