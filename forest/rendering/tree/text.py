"""A tree as indented rules, and one node as a sentence."""

from collections.abc import Iterator

from forest.data.table import Column
from forest.model.inspection import Node
from forest.rendering.labels import format_number, format_sample_count
from forest.rendering.tree.nodes import TreeDescriber, TreeNode


def format_rules(describer: TreeDescriber) -> str:
    root, target = Node(describer.tree), describer.dataset.target

    def iterate_lines(node: TreeNode, prefix: str, indent: str) -> Iterator[str]:
        # A line break in a name would pass for another rule.
        yield prefix + " ".join((node.rule or _format_leaf(node, target)).splitlines())
        for child, corner, rail in zip(node.children or (), "├└", "│ ", strict=False):
            answer = f"{child.branch}{' or missing' * (child.branch == node.missing_branch)}"
            yield from iterate_lines(child, f"{indent}{corner}─ {answer}: ", f"{indent}{rail}  ")

    return "\n".join(iterate_lines(describer.describe(root, set(root.list_split_paths())), "", "")) + "\n"


def format_node(node: TreeNode, target: Column) -> str:
    """For a tooltip and a screen reader."""
    sentences = [f"{node.branch}: " if node.branch else "", node.rule or f"Leaf: {_format_leaf(node, target)}."]
    if node.class_counts and target.categories:
        counts = zip(target.categories, node.class_counts, strict=True)
        sentences.append(
            " " + ", ".join(f"{name} {format_sample_count(count)}" for name, count in counts if count) + "."
        )
    elif node.rule:
        sentences.append(f" {_format_leaf(node, target)}.")
    sentences.append(f" Impurity {format_number(node.impurity, 3)}{_format_weighting(node)}")
    sentences.append(f", gain {format_number(node.gain or 0.0, 3)}." if node.rule else ".")
    return "".join(sentences)


def _format_leaf(node: TreeNode, target: Column) -> str:
    count = f"n = {format_sample_count(node.sample_count)}"
    if target.categories is None:
        return f"{target.name} = {format_number(node.y_pred, 4)} ({count})"
    percent = 100 if max(node.value) == 1 else min(round(100 * max(node.value)), 99)
    return f"{target.categories[int(node.y_pred)]} ({percent}%{_format_weighting(node)}, {count})"


def _format_weighting(node: TreeNode) -> str:
    return " by weight" * (node.weight != node.sample_count)
