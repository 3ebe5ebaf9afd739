"""A deploy makes the secrets, keeps them, and replaces none that the Worker holds."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

from datspace_cli.project.secrets_file import GENERATED_SECRETS, SecretsFile
from support.accounts import ACCOUNT, IN_CI, account
from support.command import stub
from support.network import SECRETS

__all__ = ["account"]


def test_a_first_deploy_makes_the_secrets_and_the_owners_commands_find_them(datspace, account):
    ran, file = account.deploy(**ACCOUNT), account.project.deployed_secrets
    assert ran.code == 0, ran.err
    made = file.read()
    assert account.secrets == made and set(made) == set(GENERATED_SECRETS)
    assert len(set(made.values())) == 4 and file.path.stat().st_mode & 0o777 == 0o600
    assert "gh secret set" in ran.err

    root = account.project.root
    subprocess.run(["git", "init", "-q"], check=True)
    listed = subprocess.check_output(["git", "ls-files", "-oz", "--exclude-standard"], text=True)
    public = [*(root / "build").rglob("*"), *(root / name for name in listed.split("\0"))]
    everything = b"".join(path.read_bytes() for path in public if path.is_file())
    for secret in made.values():
        assert secret.encode() not in everything and secret not in ran.out + ran.err

    assert "deploy" in datspace("trail", DATSPACE_API=None).out
    with stub(lambda asked: {}) as stranger:
        assert datspace("trail", "--api", stranger.url).code == 2 and not stranger.asked

    assert account.deploy(**ACCOUNT).code == 0
    assert account.uploads[-1][2] == set() and file.read() == made


def test_what_the_worker_holds_is_neither_made_nor_replaced(account):
    account.upload("ai", {"COMMIT": "aaaaaaa"}, SECRETS)
    ran = account.deploy(SENDER_SALT="another", OWNER_TOKEN="x" * 32, INBOX_TO="a@b.c", **IN_CI)
    assert ran.code == 0, ran.err
    assert account.uploads[-1][2] == {"INBOX_TO"}
    assert not account.project.deployed_secrets.path.exists()


def test_a_key_in_the_file_never_replaces_the_workers(account):
    account.upload("ai", {"COMMIT": "aaaaaaa"}, SECRETS)
    account.project.deployed_secrets.generate(["LEDGER_KEY"])
    assert "LEDGER_KEY or the domain has changed" in account.deploy(**IN_CI).err
    account.deploy("--trust-anew", **IN_CI)
    assert account.secrets == SECRETS


def test_a_folder_without_the_workers_token_is_told_where_it_is(account):
    account.upload("ai", {"COMMIT": "aaaaaaa"}, SECRETS)
    ran = account.deploy(**ACCOUNT)
    assert ran.code == 1 and "copy .datspace/secrets.env from where it was made" in ran.err


def test_ci_makes_no_secret_that_would_go_with_its_machine(account):
    ran = account.deploy(CI="true", **ACCOUNT)
    assert "deploy once from your own machine" in ran.err and account.uploads == []
    assert not account.project.deployed_secrets.path.exists()


def test_deploys_at_once_agree_on_the_secrets(tmp_path):
    def generate(_):
        (file := SecretsFile(tmp_path)).generate(GENERATED_SECRETS)
        return tuple(file.read().items())

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(generate, range(8)))) == 1


def test_a_file_as_an_editor_saved_it_is_read_and_kept(tmp_path):
    file = SecretsFile(tmp_path)
    file.path.write_bytes(b'\xef\xbb\xbfOWNER_TOKEN=old\r\nexport API_KEY = "a${b}" # mine')
    file.set("OWNER_TOKEN", "new")
    assert file.read() == {"OWNER_TOKEN": "new", "API_KEY": "a${b}"}
    assert "old" not in file.path.read_text() and file.path.stat().st_mode & 0o777 == 0o600
