from importlib.metadata import version

from eigenlens.core.version import VERSION


def test_a_report_cites_the_version_that_is_installed():
    assert version("eigenlens") == VERSION
