"""For tests that take the `page` fixture."""

MARKUP = "<img src=x onerror=\"document.title='ran'\">"


def expect(locator):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect(locator)


def press(page, *keys):
    """As fast as the browser takes them."""
    page.keyboard.type("".join(keys))


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
