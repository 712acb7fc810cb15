"""How notes and messages mention a user's cells and rows."""

from collections.abc import Sequence


def quote_text(text: str) -> str:
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_list(items: Sequence[str], max_items: int = 3) -> str:
    """Such as "a, b and c", or "a, b, c and 4 more"."""
    visible = [*items[:max_items], f"{len(items) - max_items:,} more"] if len(items) > max_items else items
    return f"{', '.join(visible[:-1])} and {visible[-1]}" if len(visible) > 1 else visible[0]


def format_rows(numbers: Sequence[int]) -> str:
    return f"{'row' if len(numbers) == 1 else 'rows'} {format_list([str(number) for number in numbers])}"
