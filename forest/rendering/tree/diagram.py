"""A tree as SVG. It stands alone in light colors; the page themes it by class and reads its tree roles."""

import html
import re
from collections.abc import Container

from forest.data.table import Column
from forest.model.inspection import Node
from forest.rendering.labels import format_sample_count
from forest.rendering.palette import COLORS, get_marker_outline
from forest.rendering.tree.histogram import render_histogram
from forest.rendering.tree.layout import (
    FONT_SIZE,
    LINE_HEIGHT,
    MARKER_WIDTH,
    NORMAL,
    PADDING,
    SMALL_FONT_SIZE,
    Card,
    Spacing,
    compute_layout,
    measure_text,
)
from forest.rendering.tree.nodes import TreeDescriber, TreeNode
from forest.rendering.tree.text import format_node

_ROOT_EDGE_WIDTH, _MIN_EDGE_WIDTH = 24, 1.3
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def render_diagram(
    describer: TreeDescriber, expanded_paths: Container[str], spacing: Spacing = NORMAL, query_path: str = ""
) -> str:
    """With a `query_path`, the nodes on it are outlined, and the other edges fade."""
    root, target = Node(describer.tree), describer.dataset.target
    layout = compute_layout(describer.describe(root, expanded_paths), target, spacing)
    edge_scale = _ROOT_EDGE_WIDTH / (layout.cards[0].node.sample_count or 1)
    edges, cards = [], []
    for card in layout.cards:
        edges += [_render_edge(card, child, edge_scale, query_path) for child in card.children]
        if card.children:
            size = (card.width - 2 * PADDING, spacing.histogram_height)
            content = _render_split(card, render_histogram(describer, root.follow_path(card.node.path[1:]), *size))
        else:
            content = _render_leaf(card, target)
        cards.append(_render_card(card, content, target, query_path.startswith(card.node.path)))
    width, height = round(layout.width), round(layout.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'role="tree" aria-label="Decision tree" color="#1c2622" fill="currentColor" font-size="{FONT_SIZE}" '
        f'font-family="Inter, system-ui, sans-serif" text-anchor="middle" direction="ltr">'
        f'<rect class="paper" aria-hidden="true" width="{width}" height="{height}" fill="#fff"/>'
        f'<g aria-hidden="true">{"".join(edges)}</g>{"".join(cards)}</svg>'
    )


def _escape_text(text: str) -> str:
    return html.escape(_NOT_IN_XML.sub(" ", text))


def _list_bands(node: TreeNode, total_width: float) -> list[tuple[str, float, float]]:
    """`total_width` divided among the classes: each one's color, center from the middle, and width."""
    if node.class_counts is None:
        return [(COLORS[9], 0, total_width)]
    bands, start = [], -total_width / 2
    for color, count in zip(COLORS, node.class_counts, strict=False):
        if count:
            width = total_width * count / node.sample_count
            bands.append((color, start + width / 2, width))
            start += width
    return bands


def _render_edge(parent: Card, child: Card, scale: float, query_path: str) -> str:
    """A ribbon as wide as the child's sample count, with the answer beside its end."""
    width = max(child.node.sample_count * scale, _MIN_EDGE_WIDTH)
    side = -1 if child is parent.children[0] else 1
    start_x, top, bottom = parent.x + side * (width / 2 + 1), parent.y + parent.height, child.y
    # Where the ribbon runs sideways, its bands lie above one another.
    slant = max(min((child.x - start_x) / (bottom - top) / 1.2, 1.25), -1.25)
    bands = "".join(
        f'<path d="M{start_x + offset:.1f} {top:.1f}C{start_x + offset:.1f} {middle:.1f} {child.x + offset:.1f} '
        f'{middle:.1f} {child.x + offset:.1f} {bottom:.1f}" stroke="{color}" stroke-width="{band_width:.2f}"/>'
        for color, offset, band_width in _list_bands(child.node, width)
        for middle in [(top + bottom) / 2 - slant * offset]
    )
    lines = [str(child.node.branch), *["or missing"] * child.takes_missing]
    label = "".join(
        f'<text x="{child.x + side * (width / 2 + 4):.1f}" y="{bottom - 4 - 10 * index:.1f}">{line}</text>'
        for index, line in enumerate(reversed(lines))
    )
    is_faded = query_path and not query_path.startswith(child.node.path)
    return (
        f'<g fill="none" opacity="{0.3 if is_faded else 0.85}">{bands}</g><g class="answer" opacity=".8" '
        f'font-size="{SMALL_FONT_SIZE}" text-anchor="{"end" if side < 0 else "start"}">{label}</g>'
    )


def _render_card(card: Card, content: str, target: Column, is_on_path: bool) -> str:
    node, is_folded = card.node, bool(card.node.rule and not card.children)
    description = _escape_text(format_node(node, target))
    kind = ("folded" if is_folded else "split" if node.rule else "leaf") + " on-path" * is_on_path
    expansion = f' aria-expanded="{str(not is_folded).lower()}"' if node.rule else ""
    outline = 'stroke-width="2"' if is_on_path else 'stroke-opacity=".35"'
    dashes = ' stroke-dasharray="4 3"' * is_folded
    return (
        f'<g class="node {kind}" data-key="{node.path}" role="treeitem" aria-level="{len(node.path)}"{expansion} '
        f'transform="translate({card.x:.1f} {card.y:.1f})"><title>{description}</title>'
        f'<rect class="paper" x="{-card.width / 2:.1f}" width="{card.width:.1f}" height="{card.height}" rx="6" '
        f'fill="#fff" stroke="currentColor" {outline}{dashes}/>{content}</g>'
    )


def _render_split(card: Card, histogram: str) -> str:
    rule = "".join(
        f'<text y="{number * LINE_HEIGHT - 1}" font-weight="500">{_escape_text(line)}</text>'
        for number, line in enumerate(card.lines, 1)
    )
    left, top = PADDING - card.width / 2, len(card.lines) * LINE_HEIGHT + 4
    if not histogram:  # the rows are unknown
        count = f"n = {format_sample_count(card.node.sample_count)}"
        return (
            f'{rule}<text y="{(top + card.height) / 2 + 2}" font-size="{SMALL_FONT_SIZE}" opacity=".8">{count}</text>'
        )
    return f'{rule}<g transform="translate({left:.1f} {top})">{histogram}</g>'


def _render_leaf(card: Card, target: Column) -> str:
    """A leaf's prediction or a folded branch's size, the sample count, and a bar of the classes."""
    node, (*title, note), shapes, title_x = card.node, card.lines, "", 0.0
    if target.categories and not node.rule:
        color, title_x = COLORS[int(node.y_pred)], MARKER_WIDTH / 2
        shapes = (
            f'<rect x="{-card.width / 2:.1f}" width="{card.width:.1f}" height="{card.height}" rx="6" fill="{color}" '
            f'opacity=".16"/><path d="{get_marker_outline(int(node.y_pred))}" fill="{color}" '
            f'transform="translate({-measure_text(title[0]) / 2 - 1:.1f} 10) scale(4)"/>'
        )
    if target.categories:
        shapes += "".join(
            f'<path d="M{offset - width / 2:.1f} {card.height - 6}h{width:.1f}" stroke="{color}" stroke-width="4"/>'
            for color, offset, width in _list_bands(node, card.width - 2 * PADDING)
        )
    text = "".join(
        f'<text x="{title_x if number == 1 else 0}" y="{number * LINE_HEIGHT - 1}" font-weight="500">'
        f"{_escape_text(line)}</text>"
        for number, line in enumerate(title, 1)
    )
    note_y = len(card.lines) * LINE_HEIGHT - 2
    return f'{shapes}{text}<text y="{note_y}" font-size="{SMALL_FONT_SIZE}" opacity=".8">{note}</text>'
