"""The configuration that the page's scripts read."""

from typing import Required, TypedDict

import msgspec

SettingValue = str | float | bool | None


class SettingSchema(TypedDict, total=False):
    """The keys of a setting's JSON schema that the scripts read."""

    part: Required[str]
    title: Required[str]
    description: Required[str]
    allowed: Required[str]
    default: Required[SettingValue]
    type: str
    enum: list[str]
    minimum: float
    maximum: float
    pattern: str
    maxLength: int
    logarithmic: bool
    slider: float
    isBounds: bool


class SyntheticDefaults(msgspec.Struct):
    points: int
    noise: float


class PrerenderedResponse(msgspec.Struct):
    """A /api/forest response computed at export time, and its settings that differ from the defaults."""

    settings: dict[str, SettingValue]
    url: str


class PyodideConfig(msgspec.Struct, rename="camel"):
    runtime_url: str  # the directory that holds Pyodide and this package
    prerendered: list[PrerenderedResponse]


class TableFile(msgspec.Struct, rename="camel"):
    file_name: str
    url: str


class LanShare(msgspec.Struct, rename="camel"):
    url: str
    qr_code: str  # a data URL


class ProvidedModelConfig(msgspec.Struct, rename="camel"):
    """A model that a notebook's user fitted."""

    name: str
    has_training_rows: bool
    defaults: dict[str, SettingValue]  # these replace the settings' own


class PageConfig(msgspec.Struct, rename="camel"):
    settings: dict[str, SettingSchema]
    synthetic_datasets: dict[str, SyntheticDefaults]
    descriptions: dict[str, str]  # of every built-in or published data set
    published_tables: dict[str, TableFile]
    colors: tuple[str, ...]
    color_names: tuple[str, ...]
    markers: tuple[str, ...]
    missing_markers: list[str]
    trees_per_page: int
    confidence_threshold: float
    default_controls: tuple[str, ...]
    default_panels: tuple[str, ...]
    max_file_bytes: int
    max_drawn_points: int
    build_hash: str
    static_url: str
    plotly_url: str
    pyodide: PyodideConfig | None  # in an exported site
    provided_file_url: str | None  # in a notebook: the table for dataset=file
    provided_model: ProvidedModelConfig | None  # in a notebook
    lan_share: LanShare | None  # under `forest serve --share`
