"""Generate the page's TypeScript declarations from the msgspec structs: python -m scripts.generate_types"""

import json
from inspect import get_annotations
from typing import Any, get_type_hints

from msgspec import Struct, UnsetType, inspect

from forest.api.dispatcher import HANDLERS
from forest.frontend.config import PageConfig
from forest.lessons import Lesson
from forest.paths import STATIC_DIRECTORY
from forest.settings import Settings

OUTPUT_PATH = STATIC_DIRECTORY / "api" / "types.d.ts"
_HEADER = "// Generated from the Python structs. Do not edit; run: python -m scripts.generate_types\n"
_ObjectType = inspect.StructType | inspect.TypedDictType
_PRIMITIVES = {
    inspect.NoneType: "null",
    inspect.BoolType: "boolean",
    inspect.IntType: "number",
    inspect.FloatType: "number",
    inspect.StrType: "string",
}


def generate_types() -> str:
    interfaces: dict[str, str] = {}

    def convert_type(info: inspect.Type) -> str:
        match info:
            case inspect.Metadata():
                return convert_type(info.type)
            case inspect.UnionType():
                return " | ".join(dict.fromkeys(map(convert_type, info.types)))
            case inspect.LiteralType():
                return " | ".join(map(json.dumps, info.values))
            case inspect.ListType() | inspect.VarTupleType():
                item = convert_type(info.item_type)
                return f"({item})[]" if " | " in item else f"{item}[]"
            case inspect.TupleType():
                return f"[{', '.join(map(convert_type, info.item_types))}]"
            case inspect.DictType():
                return f"Record<string, {convert_type(info.value_type)}>"
            case inspect.StructType() | inspect.TypedDictType():
                if info.cls.__name__ not in interfaces:
                    add_interface(info)
                return info.cls.__name__
        return _PRIMITIVES[type(info)]

    def convert_class(cls: Any) -> str:
        return convert_type(inspect.type_info(cls))

    def add_interface(info: _ObjectType) -> None:
        name = info.cls.__name__
        interfaces[name] = ""  # a struct may contain itself
        bases = [base for base in info.cls.__bases__ if issubclass(base, Struct) and base is not Struct]
        heading = f"{name} extends {', '.join(map(convert_class, bases))}" if bases else name
        fields = [field for field in info.fields if not bases or field.name in get_annotations(info.cls)]
        members = {_format_key(info, field): convert_type(field.type) for field in fields}
        interfaces[name] = _format_interface(heading, members)

    responses = {name: convert_class(get_type_hints(handler)["return"]) for name, handler in HANDLERS.items()}
    for cls in (PageConfig, Settings, Lesson):
        convert_class(cls)
    return "\n".join([_HEADER, _format_interface("Responses", responses), *interfaces.values()])


def _format_key(owner: _ObjectType, field: inspect.Field) -> str:
    """A struct's field with a default is still encoded, unless it can be UNSET."""
    if isinstance(owner, inspect.TypedDictType):
        is_optional = not field.required
    else:
        is_optional = UnsetType in getattr(get_type_hints(owner.cls)[field.name], "__args__", ())
    return field.encode_name + "?" * is_optional


def _format_interface(heading: str, members: dict[str, str]) -> str:
    return "".join([f"interface {heading} {{\n", *(f"  {key}: {value};\n" for key, value in members.items()), "}\n"])


if __name__ == "__main__":
    OUTPUT_PATH.write_text(generate_types(), encoding="utf-8")
