"""Every setting, declared once. Validation, the controls, the link and docs/settings.md follow from it.

A setting's `part` says what it changes: the data, the forest, what a view shows, or only the page. Its `sklearn` is
the parameter of scikit-learn's forests that has the same job.
"""

import difflib
import math
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import chain
from typing import Annotated, Any, Literal

import msgspec

from forest.data.builtin import BUILTIN_TABLES
from forest.data.limits import MAX_CLASSES, MAX_COLUMNS, MAX_ROWS
from forest.data.options import ReadOptions
from forest.data.synthetic import SYNTHETIC_DATASETS
from forest.errors import InputError

DATASET_NAMES = (*SYNTHETIC_DATASETS, *BUILTIN_TABLES, "drawn", "file")
MAX_TREES = 2000
TREES_PER_PAGE = 20
MAX_MANUAL_SPLITS = 31
# A prediction is confident where its leading class has a higher probability than this.
CONFIDENCE_THRESHOLD = 0.95

# fmt: off
CONTROL_NAMES = (
    "axes", "bayes", "bootstrap", "ccp_alpha", "class_weight", "copies", "criterion", "dataset", "depth", "draw",
    "features", "flip", "forest_seed", "max_leaves", "min_leaf", "min_split", "new_data", "new_forest", "noise",
    "own_data", "points", "random_feature", "sample", "seed", "test_size", "trees", "useless", "vote",
)
# fmt: on
TAB_PANELS = {
    "score": ("curve", "spot", "confusion"),
    "trees": ("gallery", "flowchart", "cut", "builder", "sample"),
    "votes": ("matrix", "diversity"),
    "compare": ("comparison", "sweep"),
    "features": ("importance", "dependence", "usage", "case"),
}
# A tab's name stands for all its panels.
PANEL_NAMES = tuple(sorted(chain(("scores", "legend", "tools"), TAB_PANELS, *TAB_PANELS.values())))
_STAGE_PANELS = tuple(chain(*TAB_PANELS.values()))
# What an embed or a lesson step shows unless it names others.
DEFAULT_CONTROLS = ("trees", "depth", "bootstrap", "random_feature")
DEFAULT_PANELS = ("scores", "legend")


def _declare(part: str, title: str, description: str, **rules: Any) -> msgspec.Meta:
    """Bounds and patterns go to msgspec; all other `rules` are for the controls and the messages."""
    checked = {name: rules.pop(name) for name in ("ge", "le", "pattern", "max_length") if name in rules}
    return msgspec.Meta(title=title, description=description, extra_json_schema={"part": part, **rules}, **checked)


def _make_list_pattern(number_count: int) -> str:
    return rf"^({_NUMBER}(,{_NUMBER}){{{number_count - 1}}})?$"


_NUMBER = r"-?\d{1,40}(\.\d{1,40})?(e[-+]?(\d{1,2}|[12]\d\d))?"
_SPLIT = r"r[yn]{0,31}_\d{1,3}_(missing|-?\d{1,40}(\.\d{1,40})?(e-?\d{1,3})?)"
_SEED = {"ge": 0, "le": 2**32 - 1}
_COLUMN = {"ge": 1, "le": MAX_COLUMNS}
_ROW = {"ge": 1, "le": MAX_ROWS}
_NAMES = {"pattern": r"^[a-z_,]*$", "max_length": 400, "allowed": "names, separated by commas"}


# fmt: off
class Settings(msgspec.Struct, frozen=True):
    """None means that the data set decides, or that nothing is chosen."""

    dataset: Annotated[str, _declare("data", "Data set", "What the forest learns from.", enum=DATASET_NAMES)] = "moons"
    points: Annotated[int, _declare(
        "data", "Points", "How many examples to learn from.",
        ge=10, le=10_000, slider=10_000, logarithmic=True)] | None = None
    noise: Annotated[float, _declare(
        "data", "Noise", "How far they stray from the true shape.", ge=0, le=1, slider=1, step=0.01)] | None = None
    seed: Annotated[int, _declare("data", "Data seed", "Each number gives another sample.", **_SEED)] = 0
    flip: Annotated[int, _declare(
        "data", "Wrong labels, %", "Training examples given a false class.", ge=0, le=50, slider=50)] = 0
    copies: Annotated[int, _declare(
        "data", "Duplicated rows, %", "Examples that repeat an earlier one.", ge=0, le=50, slider=50)] = 0
    useless: Annotated[bool, _declare("data", "Add noise features", "Eight features of pure noise.")] = False
    test_size: Annotated[int, _declare(
        "data", "Test set, %", "Rows held out from training, in proportion from each class.",
        ge=0, le=90, slider=90)] = 0
    label: Annotated[int, _declare("data", "Label", "The column to predict.", **_COLUMN)] | None = None
    task: Annotated[Literal["auto", "classification", "regression"], _declare(
        "data", "Task", "Predict a class, or a number.")] = "auto"
    columns: Annotated[str, _declare(
        "data", "Columns used", "The columns to learn from. Empty means all the usable ones.",
        pattern=r"^(\d{1,3}(,\d{1,3}){0,199})?$", allowed="column numbers, separated by commas")] = ""
    sheet: Annotated[str, _declare(
        "data", "Sheet", "A workbook's sheet. Empty means the one with most filled cells.",
        max_length=100, allowed="a sheet's name, or its number from 1")] = ""
    header_row: Annotated[int, _declare(
        "data", "Header row", "The file's row of column names; 0 for none.", ge=0, le=MAX_ROWS)] | None = None
    encoding: Annotated[str, _declare(
        "data", "Encoding", "A text file's encoding. Empty means UTF-8, UTF-16 or Windows-1252.",
        pattern=r"^[-\w]*$", max_length=30, allowed="a name such as gbk, shift_jis or cp1251")] = ""
    decimal: Annotated[Literal["auto", "point", "comma"], _declare(
        "data", "Decimal mark", "The other mark separates thousands.")] = "auto"
    x: Annotated[int, _declare("data", "Across", "The column on the horizontal axis.", **_COLUMN)] | None = None
    y: Annotated[int, _declare("data", "Up", "The column on the vertical axis.", **_COLUMN)] | None = None
    train: Annotated[Literal["all", "axes"], _declare(
        "data", "Train on", "With all columns, the plot is a slice.",
        names=["All columns", "The two axes"])] = "all"

    trees: Annotated[int, _declare(
        "forest", "Number of trees", "Each tree votes.",
        ge=1, le=MAX_TREES, slider=200, sklearn="n_estimators")] = 60
    depth: Annotated[int, _declare(
        "forest", "Max depth", "Most splits in a row.", ge=1, le=64, slider=24, sklearn="max_depth")] = 12
    bootstrap: Annotated[bool, _declare(
        "forest", "Bootstrap samples", "Random rows per tree.", sklearn="bootstrap")] = True
    random_feature: Annotated[bool, _declare(
        "forest", "Random feature per split", "Varies the splits.", sklearn="max_features")] = True
    features: Annotated[int, _declare(
        "forest", "Features per split", "How many features a split may choose from. Empty means the square root.",
        **_COLUMN, placeholder="√p", sklearn="max_features")] | None = None
    sample: Annotated[int, _declare(
        "forest", "Sample size, %", "Rows sampled per tree, with replacement.",
        ge=1, le=100, slider=100, sklearn="max_samples")] = 100
    min_split: Annotated[int, _declare(
        "forest", "Min samples to split", "A smaller node stays a leaf.",
        ge=2, le=MAX_ROWS, slider=100, sklearn="min_samples_split")] = 2
    min_leaf: Annotated[int, _declare(
        "forest", "Min samples per leaf", "No split may leave fewer.",
        **_ROW, slider=50, sklearn="min_samples_leaf")] = 1
    max_leaves: Annotated[int, _declare(
        "forest", "Max leaves", "The best splits are made first. Empty means no limit.",
        ge=2, le=MAX_ROWS, slider=500, logarithmic=True, placeholder="∞", sklearn="max_leaf_nodes")] | None = None
    ccp_alpha: Annotated[float, _declare(
        "forest", "Pruning penalty", "Prunes branches that remove less impurity than this per added leaf.",
        ge=0, le=1e300, slider=0.5, logarithmic=True, step="any", allowed="a number from 0",
        sklearn="ccp_alpha")] = 0.0
    criterion: Annotated[Literal["gini", "entropy"], _declare(
        "forest", "Impurity", "How a tree measures a mixed node.", sklearn="criterion")] = "gini"
    class_weight: Annotated[Literal["none", "balanced"], _declare(
        "forest", "Class weights", "Balanced gives a rare class as much total weight as a common one.",
        sklearn="class_weight")] = "none"
    vote: Annotated[Literal["average", "majority"], _declare(
        "forest", "Voting", "Average probabilities, or one vote per tree.")] = "average"
    forest_seed: Annotated[int, _declare(
        "forest", "Forest seed", "Each number gives another forest.", **_SEED, sklearn="random_state")] = 0

    zoom: Annotated[str, _declare(
        "view", "Zoom", "The part of the plane in the plot. Empty means all the data.",
        pattern=_make_list_pattern(4), isBounds=True, allowed="x from, x to, y from, y to, each pair rising")] = ""
    row: Annotated[int, _declare(
        "view", "Slice through row", "Gives the columns that are not axes. Empty means an informative one.",
        **_ROW)] | None = None
    spot: Annotated[str, _declare(
        "view", "Query point", "The chosen position in the plot.", pattern=_make_list_pattern(2),
        allowed="two numbers: x, y")] = ""
    point: Annotated[int, _declare("view", "Point", "The chosen training row.", **_ROW)] | None = None
    case: Annotated[str, _declare(
        "view", "New case", "A value for each feature: a number, a category's index from 0, or nothing.",
        pattern=r"^[-+.,e\d]*$", max_length=3000, allowed="numbers or blanks, separated by commas")] = ""
    tree: Annotated[int, _declare("view", "Tree", "The chosen tree.", ge=1, le=MAX_TREES)] | None = None
    node: Annotated[str, _declare(
        "view", "Node", "The chosen node: r for the root, then y or n for each branch on the way.",
        pattern=r"^(r[yn]{0,64})?$", allowed="r, followed by y and n")] = ""
    build: Annotated[Literal["auto", "inspect", "steps", "cart", "hand"], _declare(
        "view", "Tree view", "A finished tree, its training split by split, CART's, or your own tree.")] = "auto"
    split: Annotated[int, _declare(
        "view", "Split", "How many splits of the training have been made.", ge=0, le=MAX_ROWS)] = 0
    splits: Annotated[str, _declare(
        "view", "Your tree", "Each split's node, column and threshold, such as r_2_0.5,ry_1_-0.25.",
        pattern=rf"^({_SPLIT}(,{_SPLIT}){{0,{MAX_MANUAL_SPLITS - 1}}})?$", max_length=3000,
        allowed=f"up to {MAX_MANUAL_SPLITS} splits such as r_2_0.5, separated by commas")] = ""
    curve: Annotated[Literal["trees", "depth"], _declare(
        "view", "Score against", "What the score curve follows.")] = "trees"
    background: Annotated[Literal["slice", "dependence"], _declare(
        "view", "Background", "Hold the features that are not axes at one row's values, or average over rows.",
        names=["Slice", "Partial dependence"])] = "slice"
    dependence: Annotated[int, _declare(
        "view", "Dependence on", "The partial dependence chart's feature, by its number among those trained on.",
        ge=1, le=999)] | None = None
    dependence_class: Annotated[int, _declare(
        "view", "Dependence of", "The class whose probability that chart shows.", ge=1, le=MAX_CLASSES)] | None = None
    scored_on: Annotated[Literal["auto", "oob", "test", "training"], _declare(
        "view", "Rows scored", "The confusion matrix's rows. Auto prefers held-out rows.")] = "auto"
    cell: Annotated[str, _declare(
        "view", "Cell", "The confusion matrix's cell whose points are highlighted.",
        pattern=r"^([1-9]\d?,[1-9]\d?)?$", allowed="two class numbers from 1: true, predicted")] = ""

    grid: Annotated[int, _declare("request", "Grid", "Cells across the plot.", ge=1, le=2048)] = 256
    grid_height: Annotated[int, _declare(
        "request", "Grid height", "Cells up the plot. Empty means as many as across.",
        ge=1, le=2048)] | None = None
    keep_aspect: Annotated[bool, _declare(
        "request", "Keep aspect ratio", "Where the axes share a unit, shorten the grid to make its cells square.",
    )] = False
    dark: Annotated[bool, _declare("request", "Dark", "Draw lines for a dark background.")] = False
    omit: Annotated[str, _declare(
        "request", "Omit", "Parts of the response to leave out: data, values.", **_NAMES)] = ""
    page: Annotated[int, _declare(
        "request", "Page", "The page of the gallery or a sweep, or the round of refitting.", ge=0, le=1_000_000)] = 0
    unfold: Annotated[str, _declare(
        "request", "Unfold", "Nodes to unfold in the diagram, or all. A minus sign before a node folds it.",
        pattern=r"^[-rynal,]*$", max_length=3000, allowed="nodes, separated by commas")] = ""
    diagram_width: Annotated[int, _declare(
        "request", "Diagram width", "Of the box that the diagram is folded to fit.", ge=1, le=3000)] = 640
    diagram_height: Annotated[int, _declare("request", "Diagram height", "Of that box.", ge=1, le=3000)] = 400
    split_feature: Annotated[int, _declare(
        "request", "Split feature", "A feature whose candidate splits to list, besides the axes'.",
        ge=1, le=2 * MAX_COLUMNS)] | None = None
    rival: Annotated[Literal["forest", "tree", "knn", "knn_scaled", "line", "svm", "boosting", "net"], _declare(
        "request", "Other model", "The model to compare with the forest.")] = "forest"
    check: Annotated[str, _declare(
        "request", "Check", "A lesson step's goal, or a predicted number with its question.",
        max_length=4000, allowed="JSON, as in lessons.json")] = ""

    mistakes: Annotated[bool, _declare("page", "Mark mistakes", "Show where the forest is wrong.")] = False
    confusion: Annotated[bool, _declare("page", "Confusion matrix", "Expand it in the Score tab.")] = False
    tab: Annotated[Literal["score", "trees", "votes", "compare", "features"], _declare(
        "page", "Tab", "The open panel.")] = "score"
    focus: Annotated[str, _declare(
        "page", "Stage", "The panel that takes the plot's area, or in an embed the whole frame.",
        pattern=f"^({'|'.join(_STAGE_PANELS)})?$", allowed=f"one of {', '.join(_STAGE_PANELS)}")] = ""
    compare: Annotated[Literal["pin", "switches", "refits", "rivals", "boosting"], _declare(
        "page", "Comparison", "What the Compare tab shows.",
        names=["Pinned", "Switches", "Refits", "Models", "Boosting"])] = "pin"
    pin: Annotated[str, _declare(
        "page", "Pinned forest", "A query string of forest settings, and of data settings if it names a dataset.",
        pattern=r"^[-\w=&.,%+*]*$", max_length=2500, allowed="forest settings, such as trees=1&depth=3")] = ""
    sweep: Annotated[Literal[
        "none", "trees", "depth", "features", "max_leaves", "ccp_alpha", "min_leaf", "sample"], _declare(
        "page", "Sweep", "The setting on the sweep's horizontal axis. With one, the Compare tab shows the sweep.",
        )] = "none"
    measure: Annotated[Literal["error", "bias", "variance", "correlation"], _declare(
        "page", "Measure", "What the sweep plots. All but the error need a generated regression.",
        names=["Error", "Bias and variance", "Variance", "Correlation"])] = "error"
    overlay: Annotated[Literal["none", "features", "tree"], _declare(
        "page", "Overlay", "Other models on the sweep's chart: forests with other features per split, or one tree.",
        names=["Nothing", "m = p, p/2, √p", "One tree"])] = "none"
    bayes: Annotated[bool, _declare(
        "page", "Bayes boundary", "The best possible decision boundary.")] = False
    theme: Annotated[Literal["auto", "light", "dark"], _declare(
        "page", "Theme", "Auto follows the device.")] = "auto"
    embed: Annotated[bool, _declare("page", "Embed", "A compact page that fills its frame.")] = False
    controls: Annotated[str, _declare(
        "page", "Controls", "Show only these controls, or none. Empty means the usual ones.", **_NAMES)] = ""
    panels: Annotated[str, _declare(
        "page", "Panels", "Show only these panels, or none. Empty means the usual ones.", **_NAMES)] = ""
    lesson: Annotated[str, _declare(
        "page", "Lesson", "The open lesson.", max_length=100, allowed="a lesson's name")] = ""
    step: Annotated[int, _declare("page", "Step", "The open step of the lesson.", ge=1, le=999)] = 1
    scene: Annotated[str, _declare(
        "page", "Scene", "The step that the link's other settings started from. The page sets it.",
        max_length=110, allowed="a lesson's name and step")] = ""
# fmt: on

    def get_read_options(self) -> ReadOptions:
        return ReadOptions(self.sheet, self.header_row, self.encoding, self.decimal)

    def get_data_values(self) -> tuple[object, ...]:
        """The values of the settings that decide the data, for use as a key."""
        return tuple(getattr(self, name) for name in _DATA_SETTINGS)


def _flatten_schema(schema: dict[str, Any]) -> dict[str, Any]:
    """One setting's JSON schema, flattened, with what it allows put in words."""
    schema = {**schema.get("anyOf", [schema])[0], "default": schema["default"]}
    if "enum" in schema:
        allowed = "one of " + ", ".join(schema["enum"])
    elif schema["type"] == "boolean":
        allowed = "0 or 1"
    elif "allowed" in schema:
        allowed = schema["allowed"]
    else:
        kind = "a whole number" if schema["type"] == "integer" else "a number"
        allowed = f"{kind} from {schema['minimum']:,} to {schema['maximum']:,}"
    return schema | {"allowed": allowed}


def _build_schemas() -> dict[str, dict[str, Any]]:
    schemas = msgspec.json.schema(Settings)["$defs"]["Settings"]["properties"]
    for name, kind in _TYPES.items():
        # The schema sorts a setting's choices; the controls keep the order in which they were declared.
        if "enum" in schemas[name]:
            schemas[name]["enum"] = getattr(kind.__origin__, "__args__", schemas[name]["enum"])
    return {name: _flatten_schema(schema) for name, schema in schemas.items()}


_TYPES = {field.name: field.type for field in msgspec.structs.fields(Settings)}
SETTING_SCHEMAS = _build_schemas()
_DATA_SETTINGS = [name for name, schema in SETTING_SCHEMAS.items() if schema["part"] == "data"]


def extend_schemas(table_names: Collection[str]) -> dict[str, dict[str, Any]]:
    """The schemas of a site that also publishes these tables."""
    names = [*DATASET_NAMES, *table_names]
    return SETTING_SCHEMAS | {"dataset": _flatten_schema(SETTING_SCHEMAS["dataset"] | {"enum": names})}


def parse_settings(query: Mapping[str, str], table_names: Collection[str] = ()) -> Settings:
    """Settings from the text of a link. Names that are plainly not ours, such as a tracker's, are ignored."""
    values, schemas = {}, extend_schemas(table_names)
    for name, text in query.items():
        if name in SETTING_SCHEMAS:
            values[name] = _parse_value(name, schemas[name], text)
        elif similar := difflib.get_close_matches(name[:40].lower(), SETTING_SCHEMAS, n=1, cutoff=0.8):
            raise InputError(f"There is no setting {name[:40]}. Did you mean {similar[0]}?")
    return Settings(**values)


def _parse_value(name: str, schema: dict[str, Any], text: str) -> Any:
    """tests/setting_cases.json holds this parser and the page's to the same rules."""
    if schema["default"] is None and not text.strip():
        return None
    with suppress(ValueError, msgspec.ValidationError):
        # As people type numbers: ".5", "007", and "+1", which a link turns into " 1".
        is_number = schema.get("type") in ("integer", "number") and re.fullmatch(r"[-+ 0-9.eE]{1,40}", text)
        value = msgspec.convert(float(text) if is_number else text, _TYPES[name], strict=False)
        if value is not None and value in schema.get("enum", [value]) and _is_valid_text(schema, text):
            return value
    raise InputError(f"{name} must be {schema['allowed']}, not “{text[:40]}”.")


def _is_valid_text(schema: dict[str, Any], text: str) -> bool:
    # As in JavaScript, where "$" admits no final line break and a digit is ASCII.
    if "pattern" in schema and not re.fullmatch(schema["pattern"], text, re.ASCII):
        return False
    if not (schema.get("isBounds") and text):
        return True
    left, right, bottom, top = map(float, text.split(","))
    return 0 < right - left < math.inf and 0 < top - bottom < math.inf
