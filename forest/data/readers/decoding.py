"""Bytes into text."""

import codecs
import math
import re
from contextlib import suppress

from forest.data.messages import quote_text
from forest.data.options import ReadError, ReadReport
from forest.errors import InputError

# In order of preference. Left to rank encodings itself, the library turns some valid UTF-8 into Korean.
_DEFAULT_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Python also has codecs, such as punycode, that no table is saved in.
_CHARACTER_SET = re.compile(r"utf-(8|16|32)|cp\d|iso\d|gb|big5|shift_jis|euc|koi8|mac-|tis-|ascii")
_OTHER_FORMAT = re.compile(rb'\W{0,3}?\s*(%PDF|\{\\rtf|<\?xml|<!doctype|<html|<table|(\[\s*)?\{\s*"|\[\s*\[)', re.I)
_CONTROL_BYTE = re.compile(rb"[\x01-\x08\x0e-\x19]")
# Western words have an accent here and there. Another script read as Western is nothing but accents.
_FOREIGN_RUN = re.compile(r"[^\x00-\x7f€£¥–—…]{3,}|(?<![^,;\t\n])[À-ÿ][^\x00-\x7f](?![^,;\t\r\n])")
_EXAMPLES = "such as gbk (Chinese), shift_jis (Japanese), cp949 (Korean) or cp1251 (Cyrillic)"


def decode_text(content: bytes, encoding: str, report: ReadReport) -> str:
    """Without `encoding`, only Unicode and Western text is accepted: legacy code pages cannot be told apart."""
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or encoding.lower().startswith("utf")
    if _OTHER_FORMAT.match(content) or (not is_wide and len(_CONTROL_BYTE.findall(content, 0, 2000)) > 2):
        raise InputError("This does not look like a table. Save it as CSV (UTF-8) or as an Excel workbook.")
    report.encoding = encoding
    text = _decode_as(content, encoding, report) if encoding else _decode_by_default(content, report)
    return text.removeprefix("\ufeff").rstrip("\x00\x1a\r\n")


def _decode_as(content: bytes, encoding: str, report: ReadReport) -> str:
    with suppress(LookupError):
        if _CHARACTER_SET.match(codecs.lookup(encoding).name):
            try:
                return content.decode(encoding)
            except UnicodeError:
                raise ReadError(f"The file is not in the encoding {encoding}. Choose another.", report) from None
    raise ReadError(f"There is no encoding {quote_text(encoding)}. Choose one {_EXAMPLES}.", report)


def _decode_by_default(content: bytes, report: ReadReport) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(content, cp_isolation=_DEFAULT_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: _DEFAULT_ENCODINGS.index(match.encoding), default=None)
    if match is None or (match.encoding == "cp1252" and _is_another_script(str(match)[:100_000])):
        raise ReadError(
            f"The file's encoding is neither UTF-8 nor Western European. Set the encoding, {_EXAMPLES}, "
            "or save the file as CSV (UTF-8).",
            report,
        )
    report.encoding = match.encoding.replace("_", "-")
    return str(match)


def _is_another_script(text: str) -> bool:
    return 5 * len("".join(_FOREIGN_RUN.findall(text))) > len(re.findall(r"[^\x00-\x7f]", text))
