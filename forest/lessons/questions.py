"""Parses the choices and the feedback in a step's Predict section."""

import re
from itertools import pairwise

import msgspec
from markdown_it.token import Token

from forest.checks import NumberQuestion
from forest.errors import InputError
from forest.lessons.markdown import get_plain_text, render_html

_CHECKBOX = re.compile(r"\[([ xX]?)\]\s*")


class Choice(msgspec.Struct, frozen=True):
    text: str  # identifies the choice in a hand-in, whatever the order
    html: str
    feedback_html: str
    is_correct: bool


class Question(msgspec.Struct, frozen=True):
    """It has either `choices` or a `number`."""

    choices: list[Choice]
    number: NumberQuestion | None
    feedback_html: str  # shown after any answer


def extract_question(tokens: list[Token], number: NumberQuestion | None) -> tuple[list[Token], Question | None]:
    """Return the tokens of the prompt, and the question unless the prediction is open-ended."""
    blocks = _split_blocks(tokens, 0)
    lists = [block for block in blocks if _is_choice_list(block)]
    if not (lists or number):
        return tokens, None
    if len(lists) + bool(number) > 1:
        raise InputError("A step asks one question: one list of choices, or an answer: line.")
    feedback = blocks.pop()[1:-1] if blocks and blocks[-1][0].type == "blockquote_open" else []
    prompt = [token for block in blocks if not _is_choice_list(block) for token in block]
    if not prompt:
        raise InputError("The question is missing. Write it under “### Predict”.")
    return prompt, Question(_parse_choices(lists[0]) if lists else [], number, render_html(feedback))


def _split_blocks(tokens: list[Token], level: int) -> list[list[Token]]:
    starts = [index for index, token in enumerate(tokens) if token.level == level and token.nesting >= 0]
    return [tokens[start:end] for start, end in pairwise([*starts, len(tokens)])]


def _is_choice_list(block: list[Token]) -> bool:
    return block[0].type in ("bullet_list_open", "ordered_list_open") and any(
        token.type == "inline" and _CHECKBOX.match(token.content) for token in block
    )


def _parse_choices(list_tokens: list[Token]) -> list[Choice]:
    choices = [_parse_choice(item[1:-1]) for item in _split_blocks(list_tokens[1:-1], 1)]
    if len(choices) < 2 or not any(choice.is_correct for choice in choices):
        raise InputError("A question needs two or more choices, and “- [x]” before a correct one.")
    if len({choice.text for choice in choices}) < len(choices):
        raise InputError("Two choices have the same text.")
    return choices


def _parse_choice(tokens: list[Token]) -> Choice:
    """`tokens` are a paragraph that starts with a checkbox, and then the feedback."""
    children = tokens[1].children if tokens and tokens[0].type == "paragraph_open" else None
    checkbox = _CHECKBOX.match(children[0].content) if children else None
    if not (children and checkbox):
        raise InputError("Every choice must start with “- [ ]” or “- [x]”.")
    children[0].content = children[0].content[checkbox.end() :]
    if not get_plain_text(tokens[1]):
        raise InputError("A choice has no text.")
    feedback = [token for token in tokens[3:] if token.tag != "blockquote"]
    return Choice(get_plain_text(tokens[1]), render_html([tokens[1]]), render_html(feedback), checkbox[1] in ("x", "X"))
