import pytest

from eigenlens.components.storage.uploads import Upload, Uploads
from eigenlens.core import InputError


def test_a_link_s_idle_option_is_noted_and_a_command_s_is_refused(tmp_path):
    uploads, content = Uploads(), b"from,to\na,b\n"
    linked = Upload(file=uploads.store(content, "a.csv"), group_column="team", neighbours=5)
    assert sum("was left out" in note for note in linked.build(uploads).notes) == 2
    (tmp_path / "b.csv").write_bytes(content)
    named = Upload(file=uploads.store_permanently(tmp_path / "b.csv"), group_column="team")
    with pytest.raises(InputError, match="group_column does not apply"):
        named.build(uploads)
