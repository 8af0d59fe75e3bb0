import re
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints, is_typeddict

import orjson
import pytest
from pydantic import ConfigDict, TypeAdapter

from eigenlens.components import schema
from eigenlens.components.assets import ASSETS
from eigenlens.components.server import create_app

PLAIN = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    NoneType: "null",
    Any: "any",
}
TYPES = {name: kind for name, kind in vars(schema).items() if is_typeddict(kind)}


def typescript(kind):
    if isinstance(kind, TypeVar):
        return "Stamped"
    parts = [typescript(part) for part in get_args(kind)]
    if isinstance(kind, UnionType):
        return " | ".join(parts)
    if parts:
        return {dict: "Record<{}>", list: "Array<{}>", tuple: "[{}]"}[get_origin(kind)].format(
            ", ".join(parts)
        )
    return kind.__name__ if is_typeddict(kind) else PLAIN[kind]


def test_the_scripts_declare_the_same_frame():
    twin = (ASSETS / "js" / "types.d.ts").read_text(encoding="utf-8").partition("\n\n")[0]
    declared = {
        name: [field.strip() for field in fields.split(";") if field.strip()]
        for name, fields in re.findall(r"type (\w+) = \{(.*?)\};", twin, re.S)
    }
    assert declared == {
        name: [
            f"{key}{'?' * (key in kind.__optional_keys__)}: {typescript(hint)}"
            for key, hint in get_type_hints(kind).items()
        ]
        for name, kind in TYPES.items()
    }


def assert_fits(value, kind):
    if isinstance(kind, TypeVar):
        kind = schema.Stamped
    if is_typeddict(kind):
        hints = get_type_hints(kind)
        assert kind.__required_keys__ <= value.keys() <= hints.keys()
        for key, each in value.items():
            assert_fits(each, hints[key])
    elif get_origin(kind) is dict:
        for each in value.values():
            assert_fits(each, get_args(kind)[1])
    else:
        TypeAdapter(kind, config=ConfigDict(strict=True)).validate_json(orjson.dumps(value))


@pytest.mark.parametrize(
    "query", [{}, {"view": "communities"}, {"present": "1", "rank": "50"}, {"eps": "-1"}]
)
def test_frames_as_sent_fit_the_schema(query):
    asked = {"query": {"size": "20", "k": "8", **query}, "paces": [0, 1, 2]}
    frame = create_app().server.test_client().post("/api/frame", json=asked).json
    assert ("error" in frame) == ("eps" in query)
    assert_fits(frame, schema.Frame)
