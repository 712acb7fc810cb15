"""Parses a step's goal:, unlock: and answer: lines."""

import re
from decimal import Decimal
from typing import get_args

import msgspec

from forest.checks import (
    MAX_CONDITIONS,
    PER_CLASS_SCORES,
    PERCENT_SCORES,
    Condition,
    Goal,
    Measure,
    NumberQuestion,
    Rows,
    Score,
    SettingValues,
    Size,
)
from forest.errors import InputError
from forest.lessons.step_settings import StepSettings, split_names
from forest.settings import SETTING_SCHEMAS

_NUMBER = r"[-−+]?(?:\d{1,15}(?:\.\d{1,15})?|\.\d{1,15})(?: *%)?"
_MEASURE = r"[a-zA-Z]\w*(?: *\(.+?\))?"
_CONDITION = re.compile(rf"\s*({_MEASURE})\s*([<>]=?|==?|≥|≤)\s*({_NUMBER})\s*(?:,(?!\d)|and\b|$)")
_ANSWER = re.compile(rf"(?:({_NUMBER})|({_MEASURE}))(?:\s*(?:±|\+/?-)\s*({_NUMBER}))?")
_OPERATOR_SPELLINGS = {"≥": ">=", "≤": "<=", "==": "="}

# The controls that are not named after the one setting which they change.
_CONTROL_SETTINGS = {"axes": ["x", "y", "train", "columns"], "new_data": ["seed"], "new_forest": ["forest_seed"]}
_CONTROL_SETTINGS |= {"own_data": ["dataset"], "draw": ["dataset"]}
# Choosing features is modeling. Any other change of the data, or of a seed, would win by an easier problem or chance.
_UNLOCKABLE_SETTINGS = (
    *(name for name, schema in SETTING_SCHEMAS.items() if schema["part"] == "forest" and name != "forest_seed"),
    *_CONTROL_SETTINGS["axes"],
)


def parse_goal(text: str, unlock_text: str, staging: StepSettings) -> Goal:
    conditions: list[Condition] = []
    position = 0
    while position < len(text) or not conditions:
        match = _CONDITION.match(text, position)
        if not match:
            raise InputError(
                f"“{text[position:].strip()[:40]}” is not a condition. "
                "Write a goal such as “goal: test_accuracy >= 90%, leaves <= 8”."
            )
        measure = _parse_measure(match[1])
        fields = {"measure": measure, "threshold": _parse_quantity(match[3], measure)}
        fields["operator"] = _OPERATOR_SPELLINGS.get(match[2], match[2])
        conditions.append(msgspec.convert(fields, Condition))
        position = match.end()
    if len(conditions) > MAX_CONDITIONS:
        raise InputError(f"The goal has {len(conditions)} conditions (maximum: {MAX_CONDITIONS}).")
    unlocked = _list_unlocked_settings(conditions, unlock_text, staging)
    return Goal(conditions, _select_model_settings(staging.scene), unlocked)


def parse_answer(text: str, staging: StepSettings) -> NumberQuestion:
    match = _ANSWER.fullmatch(text)
    if not match:
        raise InputError(f"“{text[:40]}” is not an answer. Write “answer: 37% ± 2%” or “answer: oob_accuracy ± 3%”.")
    constant, measure_name, tolerance_text = match.groups()
    answer = _parse_number(constant) if constant else _parse_measure(measure_name)
    is_percent = answer.quantity in PERCENT_SCORES if isinstance(answer, Measure) else constant.endswith("%")
    if isinstance(answer, Measure) and answer.rows and not tolerance_text:
        raise InputError(f"A score needs a tolerance, such as “{measure_name} ± {'3%' if is_percent else '0.05'}”.")
    if tolerance_text and tolerance_text.endswith("%") != is_percent:
        raise InputError(f"The tolerance has the answer's unit, so it must {'' if is_percent else 'not '}end in %.")
    settings = _select_model_settings(staging.scene | staging.then) if measure_name else {}
    return NumberQuestion(answer, abs(_parse_number(tolerance_text or "0")), is_percent, settings)


def _parse_measure(text: str) -> Measure:
    name, _, argument = text.partition("(")
    name, class_name = name.strip().lower(), argument[:-1].strip() or None
    is_manual, quantity = name.startswith("manual_"), name.removeprefix("manual_")
    rows, _, score = quantity.partition("_")
    if quantity in get_args(Size) and not class_name:
        return msgspec.convert({"quantity": quantity, "is_manual": is_manual}, Measure)
    if rows not in get_args(Rows) or score not in get_args(Score) or (is_manual and rows == "oob"):
        raise InputError(
            f"There is no measure {text[:40]}. Use {', '.join(get_args(Size))}; or training_, oob_ or test_ followed "
            f"by one of {', '.join(get_args(Score))}. For the hand-built tree, which has no oob_, start with manual_."
        )
    if (score in PER_CLASS_SCORES) != bool(class_name):
        raise InputError(f"{name} takes no class." if class_name else f"{name} needs a class, as in {name}(orange).")
    return msgspec.convert({"quantity": score, "rows": rows, "class_name": class_name, "is_manual": is_manual}, Measure)


def _parse_number(text: str) -> float:
    # Through Decimal, so that 87.3% is the float nearest to 0.873.
    return float(Decimal(text.rstrip("% ").replace("−", "-")) / (100 if text.endswith("%") else 1))


def _parse_quantity(text: str, measure: Measure) -> float:
    value = _parse_number(text)
    if measure.quantity in PERCENT_SCORES and not 0 <= value <= 1:
        raise InputError(f"{measure.quantity} is from 0% to 100%, not {text}. Write a percentage with its %.")
    if measure.quantity not in PERCENT_SCORES and text.endswith("%"):
        raise InputError(f"{measure.quantity} is not a percentage. Remove the % from {text}.")
    return value


def _list_unlocked_settings(conditions: list[Condition], unlock_text: str, staging: StepSettings) -> list[str]:
    controls = [name for name in split_names(str(staging.scene["controls"])) if name != "none"]
    names = [name for control in controls for name in _CONTROL_SETTINGS.get(control, [control])]
    names += split_names(unlock_text)
    for name in names:
        if name not in _UNLOCKABLE_SETTINGS:
            raise InputError(
                f"A step with a goal cannot let the learner change {name[:40]}. "
                f"Its controls: and unlock: lines may offer {', '.join(_UNLOCKABLE_SETTINGS)}."
            )
    if any(condition.measure.is_manual for condition in conditions):
        names.append("splits")
    if not names:
        raise InputError("The learner can change nothing to meet the goal. Name some controls.")
    if staging.scene.get("train") != "axes" and "train" not in names:
        names += ["x", "y"]  # they only choose the view
    return sorted(set(names))


def _select_model_settings(values: SettingValues) -> SettingValues:
    if values.get("dataset") == "drawn":
        raise InputError("A goal or a computed answer cannot use dataset=drawn. Save the points as a table for --data.")
    return {name: value for name, value in values.items() if SETTING_SCHEMAS[name]["part"] != "page"}
