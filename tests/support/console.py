"""A browser's requests to the console, on any network, without the browser."""

import httpx
from selectolax.lexbor import LexborHTMLParser

from datspace_ai.web.cookies import SESSION_COOKIE
from support.network import OWNER, SECRETS, new_client

SAME_ORIGIN = {"sec-fetch-site": "same-origin"}


class Browser:
    """Keeps cookies, which httpx would not send over http, and follows a form's redirect."""

    def __init__(self, network, **headers):
        self.network, self.cookies = network, {}
        self.headers = new_client() | SAME_ORIGIN | headers

    @property
    def cookie(self):
        return {"cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items())}

    @property
    def is_signed_in(self):
        return SESSION_COOKIE in self.cookies and self.get("/console").status_code == 200

    def get(self, path):
        return self._send("GET", path)

    def post(self, path, **fields):
        return self._send("POST", path, fields)

    def press(self, page, label, /, **typed):
        """Sends the form of the first button whose text starts with the label."""
        path, fields = form_of(page, label)
        return self.post(path, **fields | typed)

    def _send(self, method, path, fields=None):
        headers = self.headers | self.cookie
        reply = self.network.http.request(method, path, data=fields, headers=headers)
        self.network.http.cookies.clear()
        if given := reply.headers.get("set-cookie"):
            name, _, value = given.partition(";")[0].partition("=")
            self.cookies = {n: v for n, v in (self.cookies | {name: value}).items() if v}
        if reply.status_code == 307:
            return self._send(method, reply.headers["location"], fields)
        return self.get(reply.headers["location"]) if reply.status_code == 303 else reply


def form_of(page, label):
    """Where a button posts, and the fields that it sends."""
    tree = LexborHTMLParser(page.text)
    form = button = next(one for one in tree.css("button") if one.text().startswith(label))
    if id := button.attributes.get("form"):
        form = tree.css_first(f"#{id}")
    while form.tag != "form":
        form = form.parent
    fields = {}
    for node in [*form.css("input:not([type=checkbox]), [checked], textarea"), button]:
        if name := node.attributes.get("name"):
            value = node.text() if node.tag == "textarea" else node.attributes.get("value", "on")
            fields.setdefault(name, []).append(value)
    return button.attributes.get("formaction") or form.attributes["action"], fields


def signed_in(network, token=SECRETS["OWNER_TOKEN"], **headers):
    browser = Browser(network, **headers)
    browser.post("/console/sign-in", token=token).raise_for_status()
    return browser


def sign_in_link(network):
    return network.http.post("/admin/sessions/link", headers=OWNER).json()["url"]


def code_of(link):
    return httpx.URL(link).params["code"]


def texts(reply, selector):
    """The text of each element that matches, with its spaces collapsed."""
    return [" ".join(node.text().split()) for node in LexborHTMLParser(reply.text).css(selector)]
