"""Any request gets a response of its declared type, or a 400. Set FUZZ_ROUNDS for a longer run."""

import json
import os
import random
from typing import get_args, get_type_hints

import msgspec
import pytest

from forest.api.dispatcher import HANDLERS
from forest.checks import Operator, Rows, Score, Size
from forest.data.densities import CLASS_DENSITIES
from forest.settings import SETTING_SCHEMAS
from tests.support.api import dispatcher

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "150"))
INVALID_VALUES = [
    "\n",
    "",
    " ",
    "-1",
    "1e999",
    "nan",
    "null",
    "<b>",
    "\0",
    "٣",
    "9" * 400,
    "1,2",
    "r\n",
    "0x10",
    "1e-400",
]
NUMBERS = ["0", "1", "-3", "0.5", "1e-299", "1e299", "-1e299", "40", "2.0000000000000004", "2"]
CELLS = ["0", "1", "2", "3.5", "", "NA", "-1e300", "1.7e308", "5e-324", "1e140", "1000000000000.25"]
# The largest of these only make a round slow.
REDUCED_MAXIMUMS = {"trees": 25, "points": 120, "grid": 40, "grid_height": 40, "label": 5, "x": 5, "y": 5, "page": 6}


def draw_value(rng, name):
    schema = SETTING_SCHEMAS[name]

    def draw_list(choices, count):
        return ",".join(rng.choices(choices, k=count))

    if "enum" in schema:
        return rng.choice(schema["enum"])
    if schema["type"] == "boolean":
        return rng.choice("01")
    if schema["type"] == "number":
        return rng.choice(["0", "1", "0.37"])
    if schema["type"] == "integer":
        maximum = REDUCED_MAXIMUMS.get(name, schema["maximum"])
        return str(rng.choice([schema["minimum"], maximum, rng.randint(schema["minimum"], min(maximum, 30))]))
    return {
        "zoom": ",".join(",".join(sorted(rng.sample(NUMBERS, 2), key=float)) for _ in "xy"),
        "spot": draw_list(NUMBERS, 2),
        "case": draw_list([*NUMBERS, ""], rng.randint(1, 4)),
        "columns": draw_list("12345", rng.randint(1, 3)),
        "node": "r" + "".join(rng.choices("yn", k=rng.randint(0, 5))),
        "cell": draw_list("1239", 2),
        "unfold": draw_list(["r", "-ry", "rn", "ryn", "all"], 3),
        "splits": ",".join(
            f"{path}_{rng.randint(1, 3)}_{rng.choice([*NUMBERS, 'missing'])}" for path in ("r", "ry", "rn")
        ),
    }.get(name, "")


def draw_check(rng, endpoint):
    measure = {
        "quantity": rng.choice([*get_args(Score), *get_args(Size)]),
        "rows": rng.choice([*get_args(Rows), None]),
        "class_name": rng.choice(["a", "blue", None]),
        "is_manual": rng.random() < 0.3,
    }
    value = float(rng.choice(NUMBERS))
    if endpoint == "guess":
        question = {"answer": measure, "tolerance": 0.1, "is_percent": rng.random() < 0.5, "settings": {}}
        return json.dumps({"question": question, "value": value})
    conditions = [{"measure": measure, "operator": rng.choice(get_args(Operator)), "threshold": value}]
    return json.dumps({"conditions": conditions, "scene": {}, "unlocked": list(SETTING_SCHEMAS)})


def draw_upload(rng, kind):
    rows = rng.choice([1, 2, 3, 6, 30])
    if kind == "drawn":
        x, y = ([float(rng.choice(NUMBERS)) for _ in range(rows)] for _ in "xy")
        label, classes = rng.choices(range(rng.randint(1, 3)), k=rows), ["a", "<b>", "c"]
        return json.dumps({"classes": classes, "frame": [0, 1, 0, 1], "x": x, "y": y, "label": label}).encode()
    pools = [
        rng.choice([CELLS, CELLS[:4], ["a", "b", ""], ["u", "v", "w", "=1"], [""]]) for _ in range(rng.randint(2, 4))
    ]
    lines = [",".join(map(rng.choice, pools)) for _ in range(rows)]
    return "\n".join([",".join("pqrs"[: len(pools)]), *lines]).encode()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("endpoint", HANDLERS)
def test_any_request_gets_typed_response_or_400(endpoint):
    success_count, rounds = 0, ROUNDS // 5 if endpoint in ("rival", "fold", "rounds") else ROUNDS
    for index in range(rounds):
        rng = random.Random(f"{endpoint} {index}")
        query = {"trees": "3", "grid": "12", "points": "40", "spot": "0,0"}
        query |= {name: draw_value(rng, name) for name in rng.sample(list(SETTING_SCHEMAS), 10)}
        query["dataset"] = rng.choice(
            ["file", "file", "drawn", "hills", draw_value(rng, "dataset").replace("mushrooms", "iris")]
        )
        if endpoint == "bayes" and index % 2:
            query["dataset"] = rng.choice(list(CLASS_DENSITIES))
        if endpoint == "step":
            query |= {"build": rng.choice(["steps", "cart"]), "split": draw_value(rng, "split")}
        if endpoint == "manual":
            query["splits"] = draw_value(rng, "splits")
        if endpoint == "rounds":
            query["rival"] = rng.choice(["forest", "boosting"])
        if endpoint in ("rival", "fold"):
            query["rival"] = draw_value(rng, "rival")
        if endpoint in ("goal", "guess"):
            query["check"] = draw_check(rng, endpoint)
        if index % 6 == 0:
            query[rng.choice(list(SETTING_SCHEMAS))] = rng.choice(INVALID_VALUES)
        content = draw_upload(rng, query["dataset"]) if query["dataset"] in ("file", "drawn") else b""
        try:
            status, body = dispatcher.dispatch(endpoint, query, content)
        except Exception as error:
            raise AssertionError((query, content)) from error
        assert status in (200, 400), query
        assert (list(json.loads(body)) == ["error"]) == (status == 400)
        if status == 200:
            msgspec.json.decode(body, type=get_type_hints(HANDLERS[endpoint])["return"])
            success_count += 1
    assert success_count >= rounds / 10
