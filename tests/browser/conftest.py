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


@pytest.fixture
def visit(browser):
    """`visit(address)` opens a window. A console error or an outside request fails the test."""
    drivers = []

    def opened(address, **options):
        drivers.append(Driver(browser, address, **options))
        return drivers[-1]

    yield opened
    for driver in drivers:
        driver.context.close()
    assert [fault for driver in drivers for fault in driver.faults] == []


@pytest.fixture
def app(visit, server):
    return visit(server.address)
