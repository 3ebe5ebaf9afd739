"""The studio's page, as a person uses it."""

from playwright.sync_api import expect

from support.console import sign_in_link

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


def signed_in_page(visit, network, **options):
    page = visit(sign_in_link(network), **options)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("**/console/inbox")
    page.goto(f"{network.url}/studio")
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def slider(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def field(page, name):
    return page.get_by_label(name, exact=True)


def copied(page):
    """The link that the button gives, on a page that was opened with CLIPBOARD."""
    page.evaluate("document.querySelector('#shared').textContent = ''")
    button(page, "Copy the link").click()
    expect(page.locator("#shared")).to_contain_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")
