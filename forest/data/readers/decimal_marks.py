"""Whether each column's decimal mark is a comma or a point."""

from statistics import median

from forest.data.messages import quote_text
from forest.data.readers.cells import is_ambiguous, parse_number, split_unit, uses_decimal_comma
from forest.data.readers.columns import RawColumn


def infer_decimal_commas(columns: list[RawColumn], separator: str | None, notes: list[str]) -> list[bool]:
    """For each column: what its own numbers prove, else what the other columns prove, else the likelier reading."""
    samples = [column.sample() for column in columns]
    proofs = [uses_decimal_comma(sample) for sample in samples]
    if separator is None:  # a typed number arrives with a point, whatever the text cells use
        return [bool(proof) for proof in proofs]
    result = []
    for column, sample, has_comma in zip(columns, samples, proofs, strict=True):
        if has_comma is None and (True in proofs or False in proofs):
            has_comma = proofs.count(True) > proofs.count(False)
        if has_comma is None:
            has_comma = _infer_likelier_mark(column.name, sample, separator, notes)
        result.append(has_comma)
    if True in proofs:
        notes.append("Commas in numbers were read as decimal marks, and points as thousands separators.")
    return result


def _infer_likelier_mark(name: str, sample: list[str], separator: str, notes: list[str]) -> bool:
    """For a column whose every mark is followed by three digits, as in 1.100 or 1,100."""
    numbers = [split_unit(cell.strip())[0].lstrip("+-") for cell in sample]
    ambiguous = [text for text in numbers if ("." in text or "," in text) and is_ambiguous(text)]
    if not ambiguous:
        return False
    is_comma = "," in ambiguous[0]
    if integers := [int(text) for text in numbers if text.isdecimal() and len(text) < 20]:
        # Beside 891, 1.100 is a larger integer; beside 2, it is a fraction.
        is_thousands = median(integers) >= 100 and max(integers) < 1000
        is_thousands |= is_comma and separator == ","
    else:
        # Semicolons come from locales with a decimal comma. Elsewhere, a comma separates thousands.
        is_thousands = is_comma != (separator == ";")
    has_comma = is_comma != is_thousands
    if separator == "," and not is_comma and not has_comma:
        return False  # an ordinary CSV file, which needs no note
    notes.append(
        f"In {quote_text(name)}, {quote_text(ambiguous[0])} was read as {parse_number(ambiguous[0], has_comma):g}. "
        f"If that is wrong, set the decimal mark to {'point' if has_comma else 'comma'}."
    )
    return has_comma
