"""Where each node of a diagram goes, and which branches are folded so that it fits a box."""

import heapq
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

from forest.data.table import Column
from forest.model.inspection import Node
from forest.rendering.labels import format_number, format_sample_count
from forest.rendering.tree.nodes import TreeDescriber, TreeNode

FONT_SIZE, SMALL_FONT_SIZE, LINE_HEIGHT, PADDING, MARKER_WIDTH = 12, 10.5, 15, 6, 13
_MAX_TEXT_WIDTH, _MIN_SPLIT_WIDTH, _CARD_GAP, _MARGIN = 160, 82, 8, 6
_MISSING_LABEL_WIDTH = 70
_MAX_UNWRAPPED_CLASS_WIDTH = 70
# Rather than fold a few nodes, a whole tree is shown this much smaller.
_WHOLE_TREE_SCALE = 0.75


@dataclass(frozen=True)
class Spacing:
    histogram_height: float
    level_gap: float


NORMAL, COMPACT = Spacing(30, 30), Spacing(13, 17)


@dataclass(eq=False)
class Card:
    """A node's rectangle. `x` is its center and `y` its top."""

    node: TreeNode
    lines: list[str]
    width: float
    height: float
    children: list["Card"]
    takes_missing: bool  # whether its parent sends missing values here
    x: float = 0
    y: float = 0


@dataclass(frozen=True)
class Layout:
    cards: list[Card]  # depth first
    width: float
    height: float
    spacing: Spacing


def measure_text(text: str, font_size: float = FONT_SIZE) -> float:
    """An estimate for a wide font, since the reader's is unknown."""
    return font_size * sum(map(_measure_character, text))


def compute_layout(root: TreeNode, target: Column, spacing: Spacing) -> Layout:
    levels: list[list[Card]] = []
    cards: list[Card] = []

    def add_card(node: TreeNode, takes_missing: bool) -> Card:
        card, depth = _make_card(node, target, spacing, takes_missing), len(node.path) - 1
        levels.extend([] for _ in range(depth + 1 - len(levels)))
        levels[depth].append(card)
        cards.append(card)
        card.children = [add_card(child, child.branch == node.missing_branch) for child in node.children or ()]
        return card

    left, right = _pack_subtree(add_card(root, False))
    # Long edges get more height, so that they do not run flat.
    steps = [
        max(card.height for card in level)
        + spacing.level_gap * (1 + min(max(abs(card.x) for card in below) / 220, 1.5))
        + 10 * any(card.takes_missing for card in below)
        for level, below in pairwise(levels)
    ]
    cards[0].x = _MARGIN - min(left)
    for level, y in zip(levels, accumulate(steps, initial=float(_MARGIN)), strict=True):
        for card in level:
            card.y = y
            for child in card.children:
                child.x += card.x
    height = max(card.y + card.height for card in cards) + _MARGIN
    return Layout(cards, max(right) - min(left) + 2 * _MARGIN, height, spacing)


def fit_to_box(describer: TreeDescriber, required: set[str], width: float, height: float) -> tuple[set[str], Spacing]:
    """The paths to expand: those `required`, and then the nodes with most samples, while the diagram fits."""
    root = Node(describer.tree)

    def measure(paths: set[str], spacing: Spacing = NORMAL) -> tuple[float, float]:
        layout = compute_layout(describer.describe(root, paths), describer.dataset.target, spacing)
        return layout.width, layout.height

    if describer.describe(root).leaf_count <= width / 30:
        all_paths = set(root.list_split_paths())
        whole_width, whole_height = measure(all_paths)
        if min(width / whole_width, height / whole_height) >= _WHOLE_TREE_SCALE:
            return all_paths, NORMAL

    expanded = required | {"r"}
    spacing = COMPACT if measure(expanded)[1] * _WHOLE_TREE_SCALE > height else NORMAL
    max_width, max_height = map(max, measure(expanded, spacing), (width, height))
    queue = [(0.0, root.path, root)]
    while queue:
        _, path, node = heapq.heappop(queue)
        if node.is_leaf:
            continue
        if path not in expanded:
            new_width, new_height = measure(expanded | {path}, spacing)
            if new_width > max_width or new_height > max_height:
                continue
            expanded.add(path)
        for child in (node.get_child(False), node.get_child(True)):
            heapq.heappush(queue, (-describer.tree.weighted_n_node_samples[child.index], child.path, child))
    return expanded, spacing


def _make_card(node: TreeNode, target: Column, spacing: Spacing, takes_missing: bool) -> Card:
    if node.children:
        lines, width = _wrap_rule(str(node.rule))
        height = len(lines) * LINE_HEIGHT + spacing.histogram_height + PADDING + 2
        return Card(node, list(lines), max(width + 2 * PADDING, _MIN_SPLIT_WIDTH), height, [], takes_missing)
    note, marker_width = f"n = {format_sample_count(node.sample_count)}", 0
    if node.rule:
        title = [f"+{node.leaf_count:,} leaves"]
    elif target.categories:
        title, marker_width = _wrap_class_name(target.categories[int(node.y_pred)]), MARKER_WIDTH
    else:
        title = [format_number(node.y_pred, 4)]
    width = max(measure_text(title[0]) + marker_width, measure_text(title[-1]), measure_text(note, SMALL_FONT_SIZE))
    height = (len(title) + 1) * LINE_HEIGHT + (10 if target.categories else 5)
    return Card(node, [*title, note], width + 2 * PADDING, height, [], takes_missing)


def _pack_subtree(card: Card) -> tuple[list[float], list[float]]:
    """Push the two subtrees as close as their outlines allow, setting each child's `x` relative to its parent's.

    Returns the subtree's left and right outline: one offset from `card` per level.
    """
    label_reach = max(card.width / 2, _MISSING_LABEL_WIDTH * card.takes_missing)
    own_left, own_right = (label_reach, card.width / 2) if card.node.branch == "yes" else (card.width / 2, label_reach)
    if not card.children:
        return [-own_left], [own_right]
    first, second = card.children
    (first_left, first_right), (second_left, second_right) = _pack_subtree(first), _pack_subtree(second)
    distance = _CARD_GAP + max(right - left for right, left in zip(first_right, second_left, strict=False))
    # A parent stands nearer to its deeper child, so that one long path runs nearly straight down.
    first.x = -distance * len(second_left) / (len(first_left) + len(second_left))
    second.x = first.x + distance
    left = [x + first.x for x in first_left] + [x + second.x for x in second_left[len(first_left) :]]
    right = [x + second.x for x in second_right] + [x + first.x for x in first_right[len(second_right) :]]
    return [-own_left, *left], [own_right, *right]


def _wrap_rule(rule: str) -> tuple[list[str], float]:
    """A long rule breaks before its comparison."""
    parts = re.fullmatch(r"(.*) (≤ [^ ]*)|(.*?) (is .*)", rule, re.DOTALL)
    lines = [rule] if not parts or measure_text(rule) <= 100 else [part for part in parts.groups() if part is not None]
    # A threshold keeps all its digits.
    lines = [line if index and line[0] == "≤" else _truncate_text(line) for index, line in enumerate(lines)]
    return lines, max(map(measure_text, lines))


def _wrap_class_name(name: str) -> list[str]:
    """Leaves stand side by side, so a long name breaks into two lines at the space that makes them narrowest."""
    name = _truncate_text(name)
    candidates = [[name[: space.start()], name[space.end() :]] for space in re.finditer(r"(?<=\S) (?=\S)", name)]
    if not candidates or measure_text(name) <= _MAX_UNWRAPPED_CLASS_WIDTH:
        return [name]
    return min(candidates, key=lambda lines: max(measure_text(lines[0]) + MARKER_WIDTH, measure_text(lines[1])))


def _truncate_text(text: str) -> str:
    """Long names often differ only at one end, so the middle goes."""
    half, shortened = min(len(text) // 2, 20), text
    while len(shortened) > 60 or measure_text(shortened) > _MAX_TEXT_WIDTH:
        half, shortened = half - 1, f"{text[:half]}…{text[-half:]}"
    return shortened


@lru_cache(maxsize=1024)
def _measure_character(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW%…":
        return 1.0
    if character in " .,:;'!|ijlft()r":
        return 0.36
    return 0.82 if character in "≤=+−" else 0.72 if character.isupper() else 0.62
