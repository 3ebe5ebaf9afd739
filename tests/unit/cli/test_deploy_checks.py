"""What a deploy finds before it uploads anything."""

import pytest

from datspace_cli.deploy import preflight
from datspace_cli.deploy.login import Login
from datspace_cli.failure import Failure
from support.accounts import FROM_HOME, account
from support.cloudflare_api import Platform
from support.command import adopted, edit, starter, stub

__all__ = ["account"]
LIVE = {
    "RECEIPTS": {"name": "RECEIPTS", "type": "d1"},
    "PAYLOADS": {"name": "PAYLOADS", "type": "r2_bucket"},
}


def stopped(account, *flags):
    ran = account.deploy(*flags, **FROM_HOME)
    assert (ran.code, account.uploads) == (1, []) and "Nothing was uploaded" in ran.err
    return ran.err


def go_live(account):
    account.cloud.go_live("example-ai")
    account.cloud.bound["example-ai"] = LIVE


def test_an_account_with_no_workers_dev_name(account):
    account.cloud.subdomain = None
    assert "Choose one with --subdomain NAME" in stopped(account)
    assert "taken.workers.dev is taken" in stopped(account, "--subdomain=taken")
    assert "letters and digits" in stopped(account, "--subdomain=../r2")
    assert account.deploy("--subdomain=Robin.workers.dev", **FROM_HOME).code == 0
    assert account.cloud.subdomain == "robin"


def test_a_token_that_may_not_edit_workers(account):
    account.cloud.denied = {"workers": 403}
    assert "lacks Workers Scripts (edit)" in stopped(account)


def test_it_goes_on_without_the_stores_that_the_token_may_not_use(account):
    account.cloud.denied = {"d1": 401, "r2": 403}
    ran = account.deploy(**FROM_HOME)
    assert ran.code == 0 and "Give it D1 (edit)" in ran.err and "no backups" in ran.err


def test_a_store_that_the_live_site_uses_is_never_dropped_unsaid(account):
    go_live(account)
    account.cloud.has_r2 = False
    assert "the live site keeps data there, as PAYLOADS" in stopped(account)
    account.cloud.has_r2, account.cloud.denied = True, {"d1": 401}
    assert "the live site keeps data there, as RECEIPTS" in stopped(account)
    account.cloud.denied = {"d1": 500}
    assert "no usable answer" in stopped(account)

    account.cloud.denied = {"d1": 403}
    edit(account.project.root / "wrangler.toml", "r2_buckets =", "# r2_buckets =")
    ran = account.deploy(**FROM_HOME)
    assert ran.code == 0 and "no longer binds PAYLOADS" in ran.err and "D1" not in ran.err


def test_wrong_answers_stop_a_deploy_and_a_dry_run(account):
    (account.project.root / "content/stations/tide-clock.md").rename(
        account.project.root / "content/stations/tide-watch.md"
    )
    for path in account.project.root.glob("content/*/*.md"):
        path.write_text(path.read_text().replace("tide-clock", "tide-watch"))
    for flags in ([], ["--dry-run"]):
        said = stopped(account, *flags)
        assert said.count("lacks tide-clock") == 2 and "tests/answerability.yaml" in said


def test_the_limits_on_files(tmp_path, monkeypatch, capsys):
    for name, size in {"fits.mp4": 25 * 2**20, "large.mp4": 25 * 2**20 + 1, "_headers": 0}.items():
        with (tmp_path / name).open("w") as file:
            file.truncate(size)
    monkeypatch.setattr(preflight, "_FREE_FILES", 1)
    (large,) = preflight.file_problems(tmp_path, temporary=False)
    assert large.startswith("/large.mp4 is over the 25 MiB")
    assert "need the paid plan" in capsys.readouterr().err
    monkeypatch.setattr(preflight, "_PAID_FILES", 1)
    assert "The site has 2 files" in preflight.file_problems(tmp_path, temporary=False)[1]


@pytest.fixture
def platform(datspace, monkeypatch, tmp_path):
    platform = Platform()
    platform.project = adopted(starter(tmp_path / "site", bands=["io"]))
    with stub(platform) as server:
        monkeypatch.setenv("CLOUDFLARE_API_BASE_URL", server.url)
        monkeypatch.setenv("CLOUDFLARE_API_TOKEN", "made-up")
        yield platform


def test_the_account_is_the_only_one_and_then_the_remembered_one(platform, monkeypatch):
    project = platform.project
    Login(project).remember()
    platform.own.insert(0, "newer")
    assert Login(project).account_id == "made-up"
    platform.own.remove("made-up")
    with pytest.raises(Failure, match="was deployed to the account made-up"):
        Login(project).remember()
    monkeypatch.setenv("CLOUDFLARE_ACCOUNT_ID", "newer")
    assert Login(project).account_id == "newer"
    edit(project.root / "wrangler.toml", "\nmain =", '\naccount_id = "named"\nmain =')
    assert Login(project).account_id == "named"


def test_with_no_terminal_it_does_not_guess_the_account(platform, monkeypatch):
    platform.own.append("other")
    with pytest.raises(Failure, match="CLOUDFLARE_ACCOUNT_ID is not set: set it to one of made-up"):
        Login(platform.project).remember()
    monkeypatch.setenv("CLOUDFLARE_API_TOKEN", "mistyped")
    with pytest.raises(Failure, match="has not expired"):
        Login(platform.project).remember()


def test_a_token_that_runs_out_during_a_deploy_is_renewed(platform, monkeypatch):
    signed_in = Login(platform.project)
    assert signed_in.ask("GET", "d1/database").is_success
    platform.tokens["renewed"] = platform.tokens.pop("made-up")
    monkeypatch.setenv("CLOUDFLARE_API_TOKEN", "renewed")
    assert signed_in.ask("GET", "d1/database").is_success
