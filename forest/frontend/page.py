"""The page's HTML. It is the same for every link: the browser reads the settings from the URL."""

from typing import cast
from urllib.parse import quote

import jinja2
import msgspec

from forest import settings
from forest.data.builtin import BUILTIN_TABLES
from forest.data.limits import MAX_BYTES, MAX_DRAWN_POINTS
from forest.data.published import PublishedTables
from forest.data.readers.cells import MISSING_MARKERS
from forest.data.synthetic import COLOR_NAMES, SYNTHETIC_DATASETS
from forest.frontend.assets import compute_site_hash, get_plotly_url, get_static_url
from forest.frontend.config import (
    LanShare,
    PageConfig,
    ProvidedModelConfig,
    PyodideConfig,
    SettingSchema,
    SyntheticDefaults,
    TableFile,
)
from forest.paths import STATIC_DIRECTORY, TEMPLATES_DIRECTORY
from forest.rendering.palette import COLORS, MARKERS
from forest.rendering.thumbnails import render_thumbnail


def render_page(
    pyodide: PyodideConfig | None = None,
    provided_file_url: str | None = None,
    lan_share: LanShare | None = None,
    provided_model: ProvidedModelConfig | None = None,
    tables: PublishedTables | None = None,
    plotly_url: str = "",
) -> str:
    tables = tables or {}
    table_files = {name: TableFile(table.file_name, quote(table.path)) for name, table in tables.items()}
    config = PageConfig(
        settings=cast(dict[str, SettingSchema], settings.extend_schemas(tables)),
        synthetic_datasets={
            name: SyntheticDefaults(spec.default_points, spec.default_noise)
            for name, spec in SYNTHETIC_DATASETS.items()
        },
        descriptions={name: dataset.description for name, dataset in (SYNTHETIC_DATASETS | BUILTIN_TABLES).items()}
        | {name: f"The table {table.file_name}." for name, table in tables.items()},
        published_tables=table_files,
        colors=COLORS,
        color_names=COLOR_NAMES,
        markers=tuple(MARKERS.values()),
        missing_markers=sorted(MISSING_MARKERS),
        trees_per_page=settings.TREES_PER_PAGE,
        confidence_threshold=settings.CONFIDENCE_THRESHOLD,
        default_controls=settings.DEFAULT_CONTROLS,
        default_panels=settings.DEFAULT_PANELS,
        max_file_bytes=MAX_BYTES,
        max_drawn_points=MAX_DRAWN_POINTS,
        build_hash=compute_site_hash(tables),
        static_url=get_static_url(),
        plotly_url=plotly_url or get_plotly_url(),
        pyodide=pyodide,
        provided_file_url=provided_file_url,
        provided_model=provided_model,
        lan_share=lan_share,
    )
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES_DIRECTORY), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals["settings"] = settings.SETTING_SCHEMAS
    return environment.get_template("index.html").render(
        config=msgspec.to_builtins(config),
        logo="data:image/svg+xml," + quote((STATIC_DIRECTORY / "logo.svg").read_bytes()),
        synthetic_datasets={name: (spec, render_thumbnail(spec)) for name, spec in SYNTHETIC_DATASETS.items()},
        tables=BUILTIN_TABLES,
        published_tables=table_files,
    )
