"""The page and the lessons use the standard terms, and name scikit-learn's parameters."""

import re

import pytest
from sklearn.ensemble import RandomForestClassifier

from forest.data.builtin import BUILTIN_TABLES
from forest.data.synthetic import SYNTHETIC_DATASETS
from forest.frontend.page import render_page
from forest.lessons.course import BUILTIN_LESSONS_DIRECTORY
from forest.settings import SETTING_SCHEMAS
from tests.support.vocabulary import find_nonstandard_terms

PARAMETER_NAMES = {name: schema["sklearn"] for name, schema in SETTING_SCHEMAS.items() if "sklearn" in schema}


@pytest.fixture(scope="module")
def lesson_text():
    """Without the settings lines and link targets, which hold released names."""
    source = "\n".join(path.read_text("utf-8") for path in BUILTIN_LESSONS_DIRECTORY.glob("*.md"))
    return " ".join(re.sub(r"(?m)^(scene|controls|panels|then): .*|\(\?lesson=.*?\)", "", source).split())


def test_nonstandard_terms_are_found_as_whole_words():
    assert find_nonstandard_terms("Luck picks a cut in the background picture") == ["Luck", "cut", "picture"]


def test_page_has_no_nonstandard_terms():
    page = re.sub(r"(?s)<script.*?</script>", "", render_page())
    attributes = re.findall(r'(?:title|aria-label|placeholder|alt)="([^"]*)"', page)
    assert find_nonstandard_terms(" ".join([re.sub(r"<[^>]*>", " ", page), *attributes])) == []


def test_descriptions_have_no_nonstandard_terms():
    texts = [f"{schema['title']}. {schema['description']}" for schema in SETTING_SCHEMAS.values()]
    texts += [dataset.description for dataset in (SYNTHETIC_DATASETS | BUILTIN_TABLES).values()]
    assert find_nonstandard_terms(" ".join(texts)) == []


def test_lessons_have_no_nonstandard_terms(lesson_text):
    assert find_nonstandard_terms(lesson_text) == []


@pytest.mark.parametrize(
    "term", ["decision tree", "decision boundary", "ensemble", "threshold", "test set", "bias", "variance", "bagging"]
)
def test_lessons_introduce_standard_term(lesson_text, term):
    assert f"**{term}**" in lesson_text


def test_forest_controls_show_sklearn_parameters():
    forest_settings = {name for name, schema in SETTING_SCHEMAS.items() if schema["part"] == "forest"}
    assert forest_settings - set(PARAMETER_NAMES) == {"vote"}  # scikit-learn always averages
    assert set(PARAMETER_NAMES.values()) <= set(RandomForestClassifier().get_params())
    displayed_names = re.findall(r'id="(\w+)-help">[^<]*<code[^>]*>(\w+)</code>', render_page())
    assert dict(displayed_names) == PARAMETER_NAMES
