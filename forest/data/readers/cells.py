"""What the text of one cell stands for: a number or a word."""

import re
import unicodedata
from collections.abc import Iterable

from forest.model.missing import MISSING_MARKERS as MISSING_MARKERS

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")
# Spreadsheets would run such a cell as a formula, so careful programs save it behind an apostrophe.
ESCAPED_FORMULA = re.compile(r"'+[=+\-@]")
# In AA, Aa and aa, letter case is the whole meaning.
_GENOTYPE = re.compile(r"(?:([a-z])/?\1 ?)+", re.IGNORECASE)

_NUMBER = re.compile(r"[+-]?(?:(?:[1-9]\d{0,2}(?:,\d\d\d?)*,\d{3}|\d+)(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?")
_THOUSANDS_SEPARATOR = re.compile(r"(?<=\d)[ '\u2019](?=\d{3}(?!\d))")
_SWAP_MARKS = str.maketrans(",.", ".,")
_SYMBOL = "[$¢-¥֏฿₠-⃀]"
# Any three capitals would also match product codes such as SKU 12.
_CURRENCY = (
    rf"[A-Z]{{0,3}}{_SYMBOL}|(?:kr|Kr|Rs|Rp|RM|Fr|zł)\.?|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN"
    "|CZK|HUF|RON|RUB|UAH|TRY|BRL|MXN|ARS|CLP|COP|ZAR|NGN|KES|EGP|AED|SAR|ILS|KRW|HKD|SGD|TWD|THB|IDR|MYR|PKR|VND"
)
_WITH_UNIT = re.compile(rf"([+-]?)({_CURRENCY})? ?([+-]?[\d.,][\d., '’]*+)((?:[%°]|{_SYMBOL}|[^\W\d_])[^\d\s]{{0,7}})?")
_ACCOUNTING_NEGATIVE = re.compile(r"([^\d()]{0,5})\((.+)\)([^\d()]{0,5})|()([^-]*[\d])-()")
# Longer than any number that a program writes; it also bounds the work of the patterns.
_MAX_NUMBER_LENGTH = 64


def normalize_cell(cell: str) -> str:
    """The text as a person sees it: single spaces, nothing invisible and no escaping apostrophe."""
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))
    text = " ".join(cell.split())
    is_escaped = text.startswith("'") and (ESCAPED_FORMULA.match(text) or text.lstrip("'") in MISSING_MARKERS)
    return text[1:] if is_escaped else text


def make_spelling_key(text: str) -> str:
    """Equal for two spellings of one word, such as "Yes", "yes" and "yes."."""
    key = unicodedata.normalize("NFKC", text).casefold().removesuffix(".") or text
    return f"{key} {text}" if _GENOTYPE.fullmatch(text) else key


def split_unit(text: str) -> tuple[str, str]:
    """("12.5", "kg") from "12.5 kg", and ("-3", "$") from "-$3" or "($3)". Other text comes back with no unit."""
    if len(text) > _MAX_NUMBER_LENGTH:
        return text, ""
    if not text.isascii():  # NFKC would turn the ² of m² into a digit
        text = "".join(
            part if part in "²³" else unicodedata.normalize("NFKC", part) for part in re.split("([²³])", text)
        )
    text = amount = text.replace("\N{MINUS SIGN}", "-")
    if negative := _ACCOUNTING_NEGATIVE.fullmatch(text):
        amount = "-" + "".join(negative.groups(""))
    if match := _WITH_UNIT.fullmatch(amount):
        sign, currency, digits, unit = match.groups("")
        return sign + digits.strip(), currency + unit
    return text, ""


def parse_number(text: str, decimal_comma: bool = False) -> float | None:
    """`decimal_comma` only decides what can be read both ways, such as 1,234."""
    number = _parse_with_mark(text, decimal_comma)
    return _parse_with_mark(text, not decimal_comma) if number is None else number


def parse_amount(text: str) -> float | None:
    """A number, also with a currency or a percent sign. Other units don't count: "1st" and "2020 sales" are names."""
    digits, unit = split_unit(text)
    return parse_number(digits) if unit in ("", "%") or re.fullmatch(_CURRENCY, unit) else None


def is_ambiguous(text: str) -> bool:
    """Whether the number's one mark could be a decimal mark or a thousands separator."""
    readings = {_parse_with_mark(text, decimal_comma=False), _parse_with_mark(text, decimal_comma=True)}
    return len(readings - {None}) == 2


def uses_decimal_comma(cells: Iterable[str]) -> bool | None:
    """What most of the numbers that can be read only one way say; None if they don't tell."""
    comma_margin = 0
    for cell in cells:
        if "," in cell or "." in cell:
            digits, _ = split_unit(cell.strip())
            comma_margin += (_parse_with_mark(digits, False) is None) - (_parse_with_mark(digits, True) is None)
    return comma_margin > 0 if comma_margin else None


def _parse_with_mark(text: str, decimal_comma: bool) -> float | None:
    if len(text) > _MAX_NUMBER_LENGTH:
        return None
    text = _THOUSANDS_SEPARATOR.sub("", text.translate(_SWAP_MARKS) if decimal_comma else text)
    return float(text.replace(",", "")) if _NUMBER.fullmatch(text) else None
