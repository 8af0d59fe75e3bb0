"""The Communities view: seeds by name, the truth of several seeds, and a cut along the ladder."""

import csv
import io


def test_enter_adds_a_seed_and_never_removes_one(app, migration):
    app.open("source=migration&k=5")
    for typed in ("Cook, IL", "Cook County, Illinois"):
        app.page.fill("#set-search", typed)
        app.page.press("#set-search", "Enter")
        query = app.settled().query
        assert (query.get("seeds"), query.get("search")) == ("17031", None)


def test_both_communities_of_two_seeds_are_true(app):
    assert "different communities" in app.open("view=communities&seeds=3,420").headline
    marked = app.page.locator('[data-panel="members"] tbody td:nth-child(2)').all_inner_texts()
    assert marked == ["yes"] * 100


def test_a_hand_cut_of_two_democrats_gives_their_party(app, senate):
    app.open("view=communities&source=senate&seeds=40104-108,15704-108&cut=48")
    assert "has 48 members" in app.headline
    rows = csv.DictReader(io.StringIO(app.download("Save CSV").decode("utf-8-sig")))
    parties = senate.attributes["party"]
    saved = [parties.names[parties.codes[senate.node(row["id"])]] for row in rows]
    assert len(saved) == 48 and "Republican" not in saved
    assert "has 100 members" in app.click("Automatic cut").headline
