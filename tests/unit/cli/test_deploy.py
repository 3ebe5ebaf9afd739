"""The deploy sequence. An upload starts the Workers on memory ports."""

import re
import shutil
from functools import partial

import httpx
import pytest

from datspace_ai.features.ledger.deploys import Running
from datspace_cli import Client
from datspace_cli.audit.checks import assistants
from datspace_cli.deploy import preflight, sequence
from datspace_cli.deploy.account import Account as RealAccount
from datspace_cli.deploy.account import DomainChanges
from datspace_cli.deploy.cloudflare import Cloudflare
from datspace_cli.deploy.running import feeds, live, removals
from datspace_objects.ledger.log import Ledger
from support.accounts import ACCOUNT, FROM_HOME, IN_CI, account, steps
from support.command import NOWHERE, edit, playing, refusal, stub
from support.forgery import Forgery
from support.network import SECRETS

pytestmark = pytest.mark.slow
__all__ = ["account"]


def test_an_address_left_over_from_other_work_is_refused(datspace, account):
    assert "not this project's address" in datspace("deploy", **FROM_HOME).err
    assert account.uploads == []
    assert preflight.foreign_address(account.project, "https://friend-ai.someone.workers.dev")
    assert not preflight.foreign_address(account.project, "https://example-ai.someone.workers.dev")


def remove_folders(content):
    for name in ("stations", "posts", "pages"):
        shutil.rmtree(content / name)


def remove_most(content):
    shutil.rmtree(content / "stations")
    shutil.rmtree(content / "posts")


def make_drafts(content):
    for path in content.glob("[sp][to]*/*.md"):
        edit(path, "\ntitle:", "\ndraft: true\ntitle:")


def swap_for_others(content):
    for path in list(content.glob("*/*.md")):
        path.rename(path.with_stem(f"other-{path.stem}"))


@pytest.mark.parametrize("mishap", [remove_folders, remove_most, make_drafts, swap_for_others])
def test_a_deploy_stops_when_most_of_what_is_live_would_vanish(
    datspace, account, monkeypatch, mishap
):
    root = account.project.root
    for path in root.glob("content/*/*.md"):
        path.write_text(re.sub(r"\]\([^)]*\)", "]", path.read_text()))
    account.upload("ai", {"COMMIT": "aaaaaaa"}, SECRETS)
    account.uploads.clear()
    mishap(root / "content")
    # With no domain and no --api, as on workers.dev.
    monkeypatch.setattr(RealAccount, "workers_dev_address", lambda self: account.url)
    for flags in ([], ["--trust-anew"]):
        ran = datspace("deploy", *flags, DATSPACE_API=None, **IN_CI)
        assert "of 4 live entries would vanish" in ran.err and "seed-library" in ran.err, ran.err
        assert (ran.code, account.uploads) == (1, [])
    (root / "tests/answerability.yaml").unlink()
    assert "record the deploy" in steps(account.deploy("--remove-entries", **IN_CI))


@pytest.mark.parametrize("mishap", [remove_folders, remove_most, swap_for_others, None])
def test_a_worker_that_names_no_entries_is_asked_for_its_public_list(account, monkeypatch, mishap):
    content = account.project.root / "content"
    for path in content.glob("*/*.md"):
        path.write_text(re.sub(r"\]\([^)]*\)", "]", path.read_text()))
    account.upload("ai", {"COMMIT": "aaaaaaa"}, SECRETS)
    monkeypatch.setattr(removals, "act", lambda *_, **__: Running("aaaaaaa", "aaaaaaa"))
    monkeypatch.setattr(removals, "_PAGE", 3)
    if mishap:
        mishap(content)
    ran = account.deploy(**IN_CI)
    assert ("of 4 live entries would vanish" in ran.err) == bool(mishap), ran.err
    assert ("record the deploy" in steps(ran)) != bool(mishap)


def test_half_of_the_entries_may_go(account):
    account.upload("ai", {"COMMIT": "aaaaaaa"}, SECRETS)
    for name in ("posts", "pages"):
        shutil.rmtree(account.project.root / "content" / name)
    assert "record the deploy" in steps(account.deploy(**IN_CI))


@pytest.mark.parametrize("reply", [refusal(500, "internal"), {"worker": "0ld", "ledger": "0ld"}])
def test_an_empty_build_stops_though_the_network_lists_nothing(datspace, account, reply):
    account.secrets = SECRETS
    remove_folders(account.project.root / "content")
    with stub(lambda asked: reply) as server:
        ran = datspace("deploy", "--trust-anew", "--api", server.url, **IN_CI)
    assert "This build has no entries" in ran.err and account.uploads == []


def test_commands_follow_a_deploy_that_left_the_domain_out(datspace, account):
    project = account.project
    edit(project.root / "content/site.toml", "# [domains]\n# io", "[domains]\nio")
    edit(project.root / "wrangler.toml", "# routes", "routes")
    assert account.deploy("--workers-dev", **FROM_HOME).code == 0
    assert project.address() == account.url
    assert "seed-library" in datspace("search", "beans", "--json", DATSPACE_API=None).out
    assert account.deploy("--replace-dns", **FROM_HOME).code == 0
    assert project.address() == "https://example.com"


def test_a_key_that_cannot_be_compared_is_not_replaced(datspace, account, monkeypatch):
    account.secrets, sent = SECRETS, {}
    monkeypatch.setattr(Cloudflare, "upload", lambda *upload: sent.update(upload[-1]))
    deploy = partial(
        datspace, "deploy", "--wait=0", "--api", NOWHERE, LEDGER_KEY="ab" * 32, **IN_CI
    )
    assert "Gave up" in deploy().err and sent == {}
    deploy("--trust-anew")
    assert sent == {"LEDGER_KEY": "ab" * 32}


def test_a_new_token_that_could_be_guessed_is_refused(account):
    ran = account.deploy(**FROM_HOME | {"OWNER_TOKEN": "letmein"})
    assert "OWNER_TOKEN could be guessed" in ran.err and account.uploads == []


def test_a_ledger_that_never_catches_up_gets_no_deploy(account, monkeypatch):
    account.upload("ai", {"COMMIT": "aaaaaaa"}, SECRETS)
    monkeypatch.setattr(Ledger, "version", lambda self: "0ld")
    stuck = account.deploy("--commit=bbbbbbb", "--wait=0", **IN_CI)
    assert stuck.code == 1 and 'failed at the step "wait for the new code"' in stuck.err
    assert "recording nothing: the ledger runs 0ld" in stuck.err and "rollback" in stuck.err
    assert account.recorded() == []


@pytest.mark.parametrize("is_signed", [True, False])
def test_a_ledger_that_loses_events_across_the_upload_gets_no_deploy(
    datspace, account, monkeypatch, is_signed
):
    ledger = Forgery(20)
    ledger.key = ledger.key if is_signed else None
    account.secrets, serve = SECRETS, playing(ledger)
    monkeypatch.setattr(Cloudflare, "upload", lambda *upload: ledger.write(19))
    versions = {"worker": "aaaaaaa", "ledger": "aaaaaaa"}
    with stub(lambda a: versions if a.path == "/admin/version" else serve(a)) as server:
        ran = datspace("deploy", "--commit=aaaaaaa", "--api", server.url, **IN_CI)
        assert ran.code == 1 and 'failed at the step "compare the ledger"' in ran.err
        assert {asked.method for asked in server.asked} == {"GET"}
        if is_signed:
            assert "Nothing was uploaded" in datspace("deploy", "--api", server.url, **IN_CI).err
            account.secrets = None
            assert "--restore" in datspace("deploy", "--api", server.url, **FROM_HOME).err


def test_a_network_that_is_down_can_still_be_deployed_to(datspace, account, monkeypatch):
    account.secrets, uploads = SECRETS, []
    monkeypatch.setattr(Cloudflare, "upload", lambda self, worker, *rest: uploads.append(worker))
    with stub(lambda asked: refusal(500, "internal")) as server:
        ran = datspace("deploy", "--wait=0", "--api", server.url, **IN_CI)
    assert uploads == ["web", "ai"] and "Gave up" in ran.err
    assert "DEPLOY_TOKEN has under 32 characters" in ran.err


def test_each_missing_secret_is_named_at_once(account):
    ran = account.deploy(LEDGER_KEY="short", CI="true", **ACCOUNT)
    names = ["DEPLOY_TOKEN", "SENDER_SALT", "LEDGER_KEY"]
    assert [line.split()[0] for line in ran.err.splitlines() if line.startswith("  ")] == [*names]
    assert ran.code == 1 and account.uploads == []


@pytest.mark.parametrize(
    ("file", "old", "new", "problem"),
    [
        ("wrangler.toml", "# routes", "routes", "routes has example.com"),
        ("content/site.toml", "# [domains]\n# io", "[domains]\nio", "routes needs"),
        ("wrangler.toml", 'name = "example-ai"', 'name = "example"', "must end in -ai"),
        ("workers/web/wrangler.toml", '"example-web"', '"other-web"', "WEB must be other-web"),
        ("wrangler.toml", "workers_dev = true", "workers_dev = false", "workers_dev must be"),
        (
            "wrangler.toml",
            "flags = [",
            'flags = ["python_workers_development", ',
            "never be deployed",
        ),
        ("wrangler.toml", ', "disable_python_no_global_handlers"', "", "run: datspace upgrade"),
    ],
)
def test_configs_at_odds_are_refused(datspace, account, file, old, new, problem):
    edit(account.project.root / file, old, new)
    ran = datspace("deploy", "--dry-run")
    assert ran.code == 1 and problem in ran.err and account.uploads == []


def test_without_its_domain_a_deploy_talks_only_to_the_workers_dev_name(
    datspace, account, monkeypatch
):
    edit(account.project.root / "content/site.toml", "# [domains]\n# io", "[domains]\nio")
    edit(account.project.root / "wrangler.toml", "# routes", "routes")
    addresses = set()
    for module in (sequence, live, feeds):
        monkeypatch.setattr(
            module, "connect", lambda api, *_: addresses.add(api) or Client(NOWHERE)
        )
    monkeypatch.setattr(Cloudflare, "upload", lambda *_: None)
    ran = datspace("deploy", "--workers-dev", "--wait=0", DATSPACE_API=None, **FROM_HOME)
    assert "Gave up" in ran.err
    assert addresses == {"https://example-ai.someone.workers.dev", NOWHERE}


@pytest.mark.parametrize("answer", [refusal(401, "invalid_input"), (200, "A shop", {})])
def test_a_wrong_answer_after_the_upload_is_not_waited_on(datspace, account, monkeypatch, answer):
    account.secrets, uploads = SECRETS, []
    monkeypatch.setattr(Cloudflare, "upload", lambda self, worker, *rest: uploads.append(worker))
    with stub(lambda asked: answer if uploads else refusal(500, "internal")) as server:
        ran = datspace("deploy", "--wait=3", "--api", server.url, **IN_CI)
    assert 'at the step "wait for the new code"' in ran.err and "Waiting" not in ran.err


def test_a_zone_that_turns_urllib_away_is_named_and_fails_no_deploy(account, monkeypatch):
    def ping(network, headers):
        is_urllib = headers.get("user-agent", "").startswith("Python-urllib/")
        return httpx.Response(403, text="error code: 1010") if is_urllib else httpx.Response(200)

    monkeypatch.setattr(assistants, "_ping", ping)
    ran = account.deploy(**FROM_HOME)
    assert ran.code == 0 and "Browser Integrity Check" in ran.err


def test_a_deploy_that_moves_the_site_keeps_the_ids_of_the_old_domains_feed(
    datspace, account, monkeypatch
):
    root = account.project.root
    edit(root / "content/site.toml", "# [domains]\n# io", "[domains]\nio")
    edit(root / "wrangler.toml", "# routes", "routes")
    account.secrets = SECRETS
    live_entry = '<entry><id>old:post</id><link href="/posts/first-post"/></entry>'
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom"><id>old:feed</id>{live_entry}</feed>'
    changes = DomainChanges(dropped={"old.example"})
    monkeypatch.setattr(RealAccount, "domain_changes", lambda self: changes)
    with stub(lambda asked: (200, feed, {})) as old:
        at = {"https://old.example": old.url}
        for module in (sequence, live, feeds):
            monkeypatch.setattr(module, "connect", lambda api, *_: Client(at.get(api, NOWHERE)))
        ran = datspace("deploy", "--wait=0", DATSPACE_API=None, **FROM_HOME)
    assert "old.example is not under routes" in ran.err, ran.err
    built = (root / "build/site/feed.xml").read_text()
    assert "<id>old:feed</id>" in built and "<id>old:post</id>" in built
