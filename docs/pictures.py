"""Makes the manual's two pictures with the product itself: python docs/pictures.py"""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "tests"))
from driving import Driver, chromium, running_server  # noqa: E402

with sync_playwright() as playwright, running_server() as server:
    app = Driver(chromium(playwright), server.address)
    app.open("source=migration&place=Michigan").judged()
    app.page.screenshot(path=HERE / "explore.png")
    app.open().judged().click("Save Eigenvector")
    app.page.fill("#export-width", "1000")
    app.page.fill("#export-height", "440")
    (HERE / "transition.gif").write_bytes(app.download("The same, beside the IPR plot"))
