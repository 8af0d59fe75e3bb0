import pytest

from eigenlens.components.state import Page
from eigenlens.core import InputError
from eigenlens.core.sources.twolevel import TwoLevel


def test_a_decimal_comma_is_a_point_only_in_a_number_that_cannot_mean_thousands():
    assert TwoLevel.checked({"p1": "0,5"}).p1 == 0.5
    assert Page.checked({"eps": "0,125", "seeds": "3,5"}) == Page(eps=0.125, seeds="3,5")
    for ambiguous in ({"eps": "1,000"}, {"k": "1,5"}):
        with pytest.raises(InputError):
            Page.checked(ambiguous)
