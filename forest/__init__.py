"""Forest Playground: a random forest in plain numpy, and a page that shows how it works."""

from importlib import import_module
from typing import TYPE_CHECKING

from forest.model.estimators import RandomForestClassifier, RandomForestRegressor

__all__ = ["RandomForestClassifier", "RandomForestRegressor", "export_text", "load_data", "plot", "plot_tree", "show"]

if TYPE_CHECKING:
    from forest.interactive.loading import load_data
    from forest.interactive.notebook import show
    from forest.interactive.plotting import plot
    from forest.interactive.trees import export_text, plot_tree
else:
    _LAZY_MODULES = {
        "load_data": "loading",
        "plot": "plotting",
        "show": "notebook",
        "plot_tree": "trees",
        "export_text": "trees",
    }

    def __getattr__(name: str) -> object:
        """Flask and Plotly are imported only for those who use them."""
        if name not in _LAZY_MODULES:
            raise AttributeError(f"module 'forest' has no attribute {name!r}")
        return getattr(import_module(f"forest.interactive.{_LAZY_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *_LAZY_MODULES]
