"""Parses one lesson file: a format line, a # title, and a ## heading for each step."""

import codecs
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import chain, pairwise
from pathlib import Path
from typing import Literal

import msgspec
from markdown_it.token import Token
from msgspec import UNSET, UnsetType

from forest.checks import Goal
from forest.errors import InputError
from forest.lessons.check_lines import parse_answer, parse_goal
from forest.lessons.markdown import get_plain_text, parse_markdown, render_html
from forest.lessons.questions import Question, extract_question
from forest.lessons.step_settings import StepSettings, is_settings_paragraph, parse_fields, parse_step_settings

# Every format version up to this one must stay backward compatible.
FORMAT_VERSION = 2
_SECTION_NAMES = {1: ("predict", "try", "see"), 2: ("predict", "try", "hint", "see")}
# A line that Markdown would show as text, though it was meant for the top of the step.
_MISPLACED_LINES = {1: r"^(scene|then): *(\w+=|\?).*"}
_MISPLACED_LINES[2] = (
    _MISPLACED_LINES[1] + r"|^goal: *\w+(\(.*\))? *[<>=≤≥].*|^answer: *([-\d.]+%?|\w+_\w+.*?)( *[±+].*)?$"
)
_RIGHT_TO_LEFT_LANGUAGES = ("ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi")
_MAX_NAME_LENGTH = 100


class StepHtml(msgspec.Struct, frozen=True):
    text: str
    predict: str | UnsetType = UNSET
    try_: str | UnsetType = msgspec.field(default=UNSET, name="try")
    hint: str | UnsetType = UNSET
    see: str | UnsetType = UNSET


class Step(msgspec.Struct, frozen=True):
    title: str
    staging: StepSettings
    html: StepHtml
    question: Question | UnsetType = UNSET
    goal: Goal | UnsetType = UNSET
    labels: dict[str, str] | UnsetType = UNSET  # a section's heading, where it is not the English one

    @property
    def is_checked(self) -> bool:
        return bool(self.question or self.goal)


class Lesson(msgspec.Struct, frozen=True):
    name: str
    title: str
    summary: str
    steps: list[Step]
    added: bool = False  # a custom lesson that replaces no built-in lesson
    language: str | UnsetType = UNSET
    direction: Literal["ltr", "rtl"] | UnsetType = UNSET


def read_lesson(path: Path, table_names: Collection[str] = ()) -> Lesson:
    with locate_errors(path):
        version, text = _split_format_line(_read_text(path))
        locale, text = _split_locale_lines(text, version)
        header, sections = _split_at_headings(parse_markdown(text), "h2")
        preamble, title_sections = _split_at_headings(header, "h1")
        if preamble or len(title_sections) != 1 or not title_sections[0][0]:
            raise InputError("The format line must be followed by exactly one title, such as “# My lesson”.")
        if not sections:
            raise InputError("There are no steps. Start each with a heading such as “## First step”.")
    steps: list[Step] = []
    for number, (title, tokens) in enumerate(sections, 1):
        with locate_errors(path, number, title):
            step = _parse_step(title, tokens, version, table_names)
            if step.is_checked and any(other.is_checked and other.title == title for other in steps):
                raise InputError("An earlier step has the same title. A hand-in names a step by it, so change one.")
            steps.append(step)
    title, summary_tokens = title_sections[0]
    summary = " ".join(get_plain_text(token) for token in summary_tokens if token.type == "inline")
    return msgspec.structs.replace(Lesson(_derive_lesson_name(path), title, summary, steps), **locale)


@contextmanager
def locate_errors(path: Path, step_number: int = 0, step_title: str = "") -> Iterator[None]:
    location = f"{path}, step {step_number} (“{step_title}”)" if step_number else path
    try:
        yield
    except InputError as error:
        raise InputError(f"{location}: {error}") from None


def _derive_lesson_name(path: Path) -> str:
    """The file “03 My lesson.md” gives my-lesson: the number only sets the order."""
    words = re.findall(r"[^\W_]+", re.sub(r"^\d+[-_. ]+(?=\w)", "", path.stem.lower()))
    return "-".join(words)[:_MAX_NAME_LENGTH] or "lesson"


def _read_text(path: Path) -> str:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.") from None
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return content.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")


def _split_format_line(text: str) -> tuple[int, str]:
    match = re.match(r"\s*format *: *([1-9]\d{0,5})[ \t]*(?:[\r\n]|$)", text, re.IGNORECASE)
    if not match:
        raise InputError("A lesson is a plain text file whose first line is “format: 1” or “format: 2”.")
    if int(match[1]) > FORMAT_VERSION:
        raise InputError(f"Format {match[1]} is unsupported (maximum: {FORMAT_VERSION}). Update Forest Playground.")
    return int(match[1]), text[match.end() :]


def _split_locale_lines(text: str, version: int) -> tuple[dict[str, str], str]:
    """Return the values of the language: and direction: lines at the start of `text`, and the rest of it."""
    locale = {}
    while line := re.match(r"\s*(language|direction) *:([^\r\n]*)", text, re.IGNORECASE):
        if version < 2:
            raise InputError(f"{line[1]}: needs “format: 2” on the file's first line.")
        locale[line[1].lower()], text = line[2].strip(), text[line.end() :]
    if "language" in locale:
        if not re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*", locale["language"]):
            raise InputError(f"language must be a tag such as ar or pt-BR, not “{locale['language'][:40]}”.")
        is_right_to_left = locale["language"].lower().partition("-")[0] in _RIGHT_TO_LEFT_LANGUAGES
        locale.setdefault("direction", "rtl" if is_right_to_left else "ltr")
    if locale.get("direction", "ltr") not in ("ltr", "rtl"):
        raise InputError(f"direction must be ltr or rtl, not “{locale['direction'][:40]}”.")
    return locale, text


def _split_at_headings(tokens: list[Token], tag: str) -> tuple[list[Token], list[tuple[str, list[Token]]]]:
    """Return the tokens before the first `tag` heading, and (heading text, body tokens) for each section."""
    heading = ("heading_open", tag, 0)
    starts = [index for index, token in enumerate(tokens) if (token.type, token.tag, token.level) == heading]
    bounds = [*starts, len(tokens)]
    sections = [(get_plain_text(tokens[start + 1]), tokens[start + 3 : end]) for start, end in pairwise(bounds)]
    return tokens[: bounds[0]], sections


def _parse_step(title: str, tokens: list[Token], version: int, table_names: Collection[str]) -> Step:
    if not title:
        raise InputError("The step needs a title after its ##.")
    if title.lower().rstrip(":") in _SECTION_NAMES[version]:
        raise InputError(f"“## {title}” starts a new step. For a part of the step before, write “### {title}”.")
    if any(token.tag == "h1" for token in tokens):
        raise InputError("A lesson file must have only one # title. Start a step with ##.")
    _reject_misplaced_markup(tokens, version)
    text, headed_sections = _split_at_headings(tokens, "h3")
    lines = []
    while text and text[0].type == "paragraph_open" and is_settings_paragraph(text[1].content, version):
        lines += text[1].content.splitlines()
        text = text[3:]
    for token in chain(text, *(content for _, content in headed_sections)):
        if token.type == "inline" and (line := re.search(_MISPLACED_LINES[version], token.content, re.I | re.M)):
            raise InputError(f"“{line[0][:40]}” must stand directly under the step's heading.")
    sections, labels = _name_sections(headed_sections, version)
    fields = parse_fields(lines, version)
    staging, question = parse_step_settings(fields, table_names), None
    if "unlock" in fields and "goal" not in fields:
        raise InputError("unlock: needs a goal: line.")
    goal = parse_goal(fields["goal"], fields.get("unlock", ""), staging) if "goal" in fields else None
    if version >= 2 and ("predict" in sections or "answer" in fields):
        number = parse_answer(fields["answer"], staging) if "answer" in fields else None
        sections["predict"], question = extract_question(sections.get("predict", []), number)
    html = msgspec.convert({name: render_html(part) for name, part in {"text": text, **sections}.items()}, StepHtml)
    return Step(title, staging, html, question or UNSET, goal or UNSET, labels or UNSET)


def _name_sections(
    headed_sections: list[tuple[str, list[Token]]], version: int
) -> tuple[dict[str, list[Token]], dict[str, str]]:
    """Return each section's tokens by its name, and the label of each heading such as “### Try: Essayez”."""
    sections, labels = {}, {}
    for heading, content in headed_sections:
        name, _, label = heading.partition(":") if version >= 2 else (heading.rstrip(":"), "", "")
        name = name.strip().lower()
        if name not in _SECTION_NAMES[version] or name in sections:
            *names, last = map(str.capitalize, _SECTION_NAMES[version])
            raise InputError(f"“### {heading}” is unknown or repeated. Use {', '.join(names)} and {last}, once each.")
        sections[name] = content
        if label.strip():
            labels[name] = label.strip()
    return sections, labels


def _reject_misplaced_markup(tokens: list[Token], version: int) -> None:
    """Markdown would show these as plain text, which exposes an answer or leaves the scene unset."""
    for opening, inline in pairwise(tokens):
        if inline.type != "inline":
            continue
        if opening.tag in ("h4", "h5", "h6") and inline.content.lower().rstrip(":") in _SECTION_NAMES[version]:
            raise InputError(f"“{opening.markup} {inline.content}” needs exactly three #.")
        if heading := re.search(r"^(#{2,}|#(?=(predict|try|see):?$))([^#\s].*)", inline.content, re.I | re.M):
            raise InputError(f"“{heading[0][:40]}” needs a space after its #.")
