from collections import defaultdict

import pytest
from driving import Driver, chromium, running_server


@pytest.fixture(scope="session")
def browser(unavailable):
    from playwright.sync_api import Error, sync_playwright

    with sync_playwright() as playwright:
        try:
            launched = chromium(playwright)
        except Error:
            unavailable("needs Chromium on PATH, or `playwright install chromium`")
        yield launched
        launched.close()


@pytest.fixture(scope="session")
def server(private_cache):
    with running_server() as running:
        yield running


@pytest.fixture(scope="session")
def idle_windows():
    """By address. A window that has compiled Plotly opens the page in half the time."""
    return defaultdict(list)


@pytest.fixture
def visit(browser, server, idle_windows):
    """`visit(address)` opens a window. A console error or an outside request fails the test."""
    drivers = {}

    def opened(address, width=1440, height=900, color_scheme="light", **options):
        reusable = address == server.address and not options
        if reusable and idle_windows[address]:
            driver = idle_windows[address].pop()
            driver.page.set_viewport_size({"width": width, "height": height})
        else:
            driver = Driver(browser, address, width, height, **options)
        driver.page.emulate_media(color_scheme=color_scheme)
        drivers[driver] = reusable
        return driver

    yield opened
    faults = [fault for driver in drivers for fault in driver.faults]
    for driver, reusable in drivers.items():
        if reusable and driver.context.pages == [driver.page]:
            idle_windows[driver.address].append(driver.emptied())
        else:
            driver.context.close()
    assert faults == []


@pytest.fixture
def app(visit, server):
    return visit(server.address)
