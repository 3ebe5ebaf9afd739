"""Walks the route table: no route of the owner's opens to anyone else."""

import re

import pytest

from datspace_contract.owner.console import SESSION_SECONDS, SIGN_IN_PATH
from datspace_contract.registry.routes import OWNERS_ACCESS
from support import example
from support.console import SAME_ORIGIN, signed_in
from support.network import DEPLOYER, OWNER, bearer, new_client

TABLE = example.CONTENT.network.routes.routes
OWNERS = [route for route in TABLE if route.access in OWNERS_ACCESS]
SCREENS = [route for route in OWNERS if route.access == "session"]
ADMIN = [route for route in OWNERS if route.access != "session"]
DEPLOYERS_THREE = {"GET /admin/version", "POST /admin/deploy", "GET /admin/messages"}


def status_of(network, route, headers):
    path = re.sub(r"\{\w+\}|\*", "1", route.path)
    reply = network.http.request(route.method, path, headers=new_client() | headers)
    assert "access-control-allow-origin" not in reply.headers, route
    return reply.status_code


def admitted(network, routes, headers):
    """The routes that did not refuse, having checked that those which did stored nothing."""
    before = stored(network)
    found = {str(route) for route in routes if status_of(network, route, headers) not in (401, 403)}
    assert found or stored(network) == before
    return found


def stored(network):
    return [list(network.sql(store).iterdump()) for store in ("Ledger", "Inbox", "D1")]


def test_everything_under_admin_and_console_is_the_owners():
    below = [route for route in TABLE if route.path.startswith(("/admin", "/console"))]
    others = {route.path for route in below if route not in OWNERS}
    assert others == {SIGN_IN_PATH, "/console/sign-out", "/admin/*"}


def test_the_walk_reaches_each_route_when_the_caller_is_the_owner(network):
    assert admitted(network, ADMIN, OWNER) == set(map(str, ADMIN))
    assert admitted(network, SCREENS, signed_in(network).cookie | SAME_ORIGIN) == set(
        map(str, SCREENS)
    )


def test_a_caller_who_is_not_signed_in_is_refused(network):
    assert admitted(network, OWNERS, SAME_ORIGIN) == set()


def test_an_expired_cookie_is_refused(network):
    browser = signed_in(network)
    network.pass_time(SESSION_SECONDS)
    sessions = network.query("Inbox", "SELECT count(*) FROM sessions")
    assert sessions == [(1,)]
    assert {status_of(network, route, browser.cookie | SAME_ORIGIN) for route in OWNERS} == {401}


@pytest.mark.parametrize(
    "headers",
    [
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
        {"origin": "https://example.org"},
        {"origin": "null"},
    ],
    ids=str,
)
def test_a_live_cookie_is_refused_from_another_origin(network, headers):
    browser = signed_in(network)
    assert admitted(network, OWNERS, browser.cookie | headers) == set()
    assert browser.is_signed_in


def test_a_cookie_opens_no_admin_route(network):
    assert admitted(network, ADMIN, signed_in(network).cookie | SAME_ORIGIN) == set()


def test_a_capability_token_is_refused(network):
    token = network.mint(*network.network.scopes)["token"]
    assert admitted(network, OWNERS, bearer(token) | SAME_ORIGIN) == set()


def test_the_deploy_token_opens_its_three_routes(network):
    assert admitted(network, OWNERS, DEPLOYER | SAME_ORIGIN) == DEPLOYERS_THREE
