import pytest
from dash import dcc, html

from eigenlens.components.widgets.markup import Input, markup


@pytest.mark.parametrize("component", [dcc.Slider(0, 1), dcc.Input(), dcc.Graph(), dcc.Markdown()])
def test_a_component_that_needs_dash_s_renderer_says_what_to_use(component):
    with pytest.raises(TypeError, match=rf"^{type(component).__name__} .*control\(Page, name\)"):
        markup(html.Div([component]))


def test_plain_elements_are_written_with_their_text_escaped():
    made = html.Label(["<b>", Input(type="text")], className="row")
    assert markup(made) == '<label class="row">&lt;b&gt;<input type="text"></label>'
