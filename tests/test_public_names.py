"""`help()` on any name in `el` is enough to use it."""

import dataclasses
import inspect
import re

import pytest

import eigenlens as el


def sections(documented):
    parts = re.split(r"(?m)^(\w[\w ]*)\n-{3,}\n", inspect.getdoc(documented) or "")
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def entries(section):
    """The names that head a section's entries, which may be several to a line."""
    return set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^\S.*", section))))


@pytest.mark.parametrize("name", el.__all__)
def test_help_names_every_part_and_gives_an_example(name):
    public = getattr(el, name)
    told = sections(public)
    assert ">>>" in told["Examples"]
    if inspect.isclass(public):
        named = entries(told.get("Parameters", "") + told.get("Attributes", ""))
        fields = dataclasses.fields(public) if dataclasses.is_dataclass(public) else ()
        assert named and {each.name for each in fields if each.name[0] != "_"} <= named
    else:
        assert set(inspect.signature(public).parameters) <= entries(told["Parameters"])
        assert told.get("Returns") or told.get("Yields")
