"""The page's data as arrays."""

from pathlib import Path
from typing import Literal

from forest.api.dispatcher import Dispatcher
from forest.data.conversion import DatasetArrays, convert_to_arrays
from forest.errors import InputError


def load_data(
    file: str | Path | None = None, *, subset: Literal["train", "test"] = "train", **settings: object
) -> DatasetArrays:
    """The rows that the page trains on, or its test set, given the settings of its link, and the file if it has one."""
    if subset not in ("train", "test"):
        raise InputError(f"subset must be 'train' or 'test', got {subset!r}.")
    query = {name: str(value) for name, value in settings.items()}
    if file is None:
        context = Dispatcher().create_context(query)
    else:
        context = Dispatcher().create_context(query | {"dataset": "file"}, Path(file).read_bytes())
    if subset == "train":
        return convert_to_arrays(context.dataset)
    if context.data.test_set is None:
        raise InputError(
            f"subset='test' needs a test set, but test_size={context.settings.test_size} holds out no row."
        )
    return convert_to_arrays(context.data.test_set, context.dataset)
