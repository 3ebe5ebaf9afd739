"""Writes a new project from `files/`. There, `dot-` stands for a dot and `.jinja` is filled in."""

import json
from importlib.metadata import requires
from pathlib import Path
from secrets import token_hex
from zlib import crc32

from jinja2 import Environment, StrictUndefined

from datspace_cli.failure import Failure, Misuse
from datspace_contract.content.site import BANDS, Site
from datspace_contract.core.errors import Problem
from datspace_contract.core.validation import validated
from datspace_site.loading.slugs import slugify

FILES = Path(__file__).parent / "files"
# Leaves room for "-receipts" within the 63 characters of a Cloudflare name.
_LONGEST_SLUG = 48
_MADE_UP = "An example network. Its owner, Robin Example, and all of the work are made up."


def check_choices(
    folder: Path, name: str | None, domain: str | None, bands: list[str], owner: str = ""
) -> Site:
    """A folder that holds anything but `.git` or `.venv` is refused."""
    site = _site(name or owner or folder.resolve().name, owner, domain, bands)
    if folder.exists() and {path.name for path in folder.iterdir()} - {".git", ".venv"}:
        raise Failure(f"{folder} is not empty. Name a new folder.")
    return site


def write_starter(
    folder: Path, name: str | None, domain: str | None, bands: list[str], owner: str = ""
) -> list[str]:
    """Gives the files written. With an owner, it leaves out the made-up one and the examples."""
    site = check_choices(folder, name, domain, bands, owner)
    slug = slugify(name or folder.resolve().name)[:_LONGEST_SLUG].rstrip("-") or "network"
    own = _owners_files(owner) if owner else {}
    values = {
        "site": site,
        "name": _quoted(site.name),
        "description": _quoted(site.description),
        "slug": slug,
        "feed_seed": token_hex(8),
        "domain": site.agents_domain,
        "namespace": limit_namespace(slug),
        "pins": installed_pins(),
    }
    jinja = Environment(undefined=StrictUndefined, keep_trailing_newline=True, trim_blocks=True)
    written = []
    for source in filter(Path.is_file, sorted(FILES.rglob("*"))):
        path = source.relative_to(FILES).as_posix().replace("dot-", ".").removesuffix(".jinja")
        # pip compiles the example extension as it installs us.
        if source.parent.name == "__pycache__":
            continue
        if path.startswith("content/fm/") and "fm" not in site.bands:
            continue
        if owner and path.startswith("content/") and path.endswith(".md"):
            continue
        text = own.get(path) or source.read_text("utf-8")
        if source.suffix == ".jinja":
            text = jinja.from_string(text).render(values)
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, "utf-8")
        written.append(path)
    return written


def _owners_files(owner: str) -> dict[str, str]:
    from datspace_importer.examples import cases_text
    from datspace_site.loading.content import CASES_FILE

    cv = json.dumps({"basics": {"name": owner}}, indent=2, ensure_ascii=False)
    return {"content/profile.json": f"{cv}\n", CASES_FILE: cases_text({}, "")}


def _quoted(line: str) -> str:
    """As TOML has it."""
    return json.dumps(line, ensure_ascii=False)


def limit_namespace(slug: str) -> int:
    """Networks in one account would share their counts if they shared this number."""
    return 10_000 + crc32(slug.encode()) % 90_000


def installed_pins() -> dict[str, str]:
    """Each package that this release depends on, with its `name==version`."""
    pins = [line.partition(";")[0].strip() for line in requires("datspace") or ()]
    return {pin.partition("==")[0]: pin for pin in pins}


def _site(name: str, owner: str, domain: str | None, bands: list[str]) -> Site:
    if unknown := [band for band in bands if band not in BANDS]:
        raise Misuse(f"There is no band {unknown[0]}. The bands are {', '.join(BANDS)}.")
    description = f"The site of {owner}." if owner else _MADE_UP
    fields = {"name": name, "description": description, "bands": bands}
    try:
        return validated(Site, fields | {"domains": {"io": domain} if domain else {}}, "init")
    except Problem as problem:
        is_domain = "domains" in problem.message
        hint = "--domain must be a lower-case host name, such as example.com."
        raise Misuse(hint if is_domain else problem.message) from None
