"""Helpers that test the claims in a built-in step against what its panels show."""

import json
import re
from decimal import ROUND_HALF_UP, Decimal

import numpy as np

from forest.lessons import encode_course
from tests.support.api import create_context, fetch_json

STEPS = {(lesson["name"], step["title"]): step for lesson in json.loads(encode_course()) for step in lesson["steps"]}

# Settings that meet each goal.
SOLUTIONS = {
    ("one-tree", "Your turn"): {"splits": "r_2_0.25,ry_1_-0.4,rn_1_1.3"},
    ("challenges", "Beat the greedy tree"): {"splits": "r_1_0,ry_2_0,rn_2_0"},
    ("challenges", "Small enough to explain"): {"max_leaves": 6},
    ("challenges", "A forest on a budget"): {"depth": 16, "random_feature": False},
    ("challenges", "Needles in a haystack"): {"features": 10, "depth": 12, "trees": 150},
    ("challenges", "Catch the rare class"): {"class_weight": "balanced", "depth": 4},
}

# The panels that display each endpoint's response. The plot displays the others.
ENDPOINT_PANELS = {
    "confusion": {"confusion"},
    "curve": {"curve"},
    "cut": {"cut"},
    "flowchart": {"flowchart"},
    "fold": {"curve", "comparison"},
    "gallery": {"gallery"},
    "importance": {"importance"},
    "manual": {"builder"},
    "refit": {"comparison"},
    "rival": {"comparison"},
    "sample": {"sample"},
    "spot": {"spot", "case"},
    "step": {"builder"},
    "sweep": {"sweep"},
    "usage": {"usage"},
    "votes": {"diversity"},
}


def format_percent(fraction):
    """As the page formats a score."""
    return "100%" if fraction == 1 else f"{Decimal(100 * fraction).quantize(Decimal('0.1'), ROUND_HALF_UP)}%"


class Playground:
    """A step's settings. Reading a result fails unless one of the step's panels displays it."""

    def __init__(self, settings):
        self.settings = settings

    def with_settings(self, **changes):
        return Playground(self.settings | changes)

    def has_panel(self, *names):
        return not set(names).isdisjoint(self.settings["panels"].split(","))

    def fetch_json(self, name, **changes):
        assert name not in ENDPOINT_PANELS or self.has_panel(*ENDPOINT_PANELS[name]), f"no panel displays {name}"
        return fetch_json(name, **{"grid": 64} | self.settings | changes)

    def get_score(self, name):
        assert self.has_panel("scores"), f"no panel displays {name}"
        return self.fetch_json("forest")[name]

    def get_leaves(self, node=None):
        node = node or self.fetch_json("flowchart", unfold="all")["root"]
        return [leaf for child in node["children"] for leaf in self.get_leaves(child)] if "rule" in node else [node]

    def get_baseline_score(self, name):
        return self.fetch_json("rival", rival=name, grid=4)["result"]["score"]

    def fetch_sweep(self):
        """Each quantity's mean over the runs, as {quantity: {swept value: mean}} in ascending order of value."""
        runs = {}
        for page in range(self.fetch_json("sweep")["page_count"]):
            response = self.fetch_json("sweep", page=page)
            for name, results in response["results"].items():
                for value, result in zip(response["values"], results, strict=True):
                    runs.setdefault(name, {}).setdefault(value, []).append(np.nan if result is None else result)
        return {name: {value: np.mean(runs[name][value]) for value in sorted(runs[name])} for name in runs}

    @property
    def test_accuracy(self):
        return self.fetch_json("curve")["test"][-1] if self.has_panel("curve") else self.get_score("test_accuracy")

    training_accuracy = property(lambda self: self.get_score("training_accuracy"))
    oob_accuracy = property(lambda self: self.get_score("oob_accuracy"))
    confident_fraction = property(lambda self: self.fetch_json("forest", grid=200)["sure_share"])
    confusion = property(lambda self: self.fetch_json("confusion")["matrix"])
    diversity = property(lambda self: self.fetch_json("votes")["diversity"])
    root = property(lambda self: self.fetch_json("flowchart")["root"])
    leaf_count = property(lambda self: self.root["leaf_count"])
    context = property(lambda self: create_context(**self.settings))


class StepText:
    """A step's text and answer key. Tests quote them, so that rewording a claim fails its test."""

    def __init__(self, step):
        text = re.sub(r"<math.*?</math>", "…", " ".join(step["html"].values()))
        self.text = self.unquoted = " ".join(re.sub(r"</?(strong|em|code)>", "", text).split())
        self.question, self.is_answer_checked = step.get("question"), False

    def assert_contains(self, quotation, *fractions):
        """Each {} in `quotation` stands for one of `fractions`, as a percentage."""
        quotation = quotation.format(*map(format_percent, fractions))
        assert quotation in self.text
        self.unquoted = self.unquoted.replace(quotation, "")

    def assert_answer(self, expected):
        """`expected` is the text of the one correct choice, or a computed number that must be marked correct."""
        self.is_answer_checked = True
        if number := self.question["number"]:
            check = json.dumps({"question": number, "value": expected * (100 if number["is_percent"] else 1)})
            assert fetch_json("guess", **number["settings"], check=check)["verdict"] == "correct"
        else:
            assert [choice["text"] for choice in self.question["choices"] if choice["is_correct"]] == [expected]

    def parse_table(self):
        rows = re.findall(r"<tr>(.*?)</tr>", self.text)[1:]
        return [[int(number) for number in re.findall(r"\d+", row)] for row in rows]


def verify_claims(lesson, title):
    """Wrap `check(text, before, after)` as a test; `before` has the scene: settings, and `after` adds then:.

    The test also fails if the check skips the step's answer key, or a percentage that the step states.
    """

    def decorate(check):
        def test():
            step = STEPS[lesson, title]
            step_text, before = StepText(step), Playground(step["staging"]["scene"])
            check(step_text, before, before.with_settings(**step["staging"]["then"]))
            assert re.findall(r"[\d.]+(?:%| percentage)", step_text.unquoted) == []
            assert step_text.is_answer_checked or not step_text.question

        test.step = (lesson, title)
        return test

    return decorate
