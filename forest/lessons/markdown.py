"""Markdown and formulas to HTML that is safe to put in the page."""

import html
from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from forest.errors import InputError


def parse_markdown(text: str) -> list[Token]:
    return _MARKDOWN.parse(text)


def render_html(tokens: Sequence[Token]) -> str:
    if any(child.type == "image" for token in tokens for child in token.children or ()):
        raise InputError("A lesson cannot contain an image. Link to it instead.")
    return str(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def get_plain_text(inline: Token) -> str:
    return "".join(" " if child.type == "softbreak" else child.content for child in inline.children or ()).strip()


def _render_mathml(latex: str, options: dict[str, Any]) -> str:
    try:
        formula = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
    except Exception as error:  # the library's errors have no common base class
        raise InputError(f"The formula “{latex}” cannot be parsed. Check its braces, and each ^ and _.") from error
    # The library's serializer unescapes everything, which would let \text{<b>} through as a tag.
    for element in formula.iter():
        element.text = html.unescape(element.text or "")
        element.attrib.pop("href", None)
        if element.tag == "mi" and element.text.startswith("\\"):
            raise InputError(f"The formula “{latex}” uses {element.text}, which is not a known command.")
    return tostring(formula, encoding="unicode", short_empty_elements=False)


# allow_space=False and allow_digits=False keep "from $5 to $10" as plain text.
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .use(dollarmath_plugin, renderer=_render_mathml, allow_labels=False, allow_space=False, allow_digits=False)
)
