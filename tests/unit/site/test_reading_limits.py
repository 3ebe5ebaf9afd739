"""Small files that would take long to read are read, or refused by name, under the caps."""

import json

import pytest

from datspace_site.loading.bounded import load_json_at, load_toml, load_yaml
from datspace_site.loading.content import load
from datspace_site.loading.reading import ContentError
from datspace_site.markdown.notes import MAX_NOTES
from support.caps import capped_call, capped_command
from support.network import ROOT
from support.small_site import write_files

SITE = 'name = "Weft"\ndescription = "Woven things."\nbands = ["io"]\n'
ALIASES = "a0: &a0 [x]\n" + "".join(
    f"a{n}: &a{n} [{','.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 11)
)
POST, MANY, DEEP = "posts/a.md", "limit of 20,000 keys and values", "nested too deeply"


def yaml_post(front):
    return POST, f"---\ntitle: A\n{front}\n---\n"


def toml_post(front):
    return POST, f'+++\ntitle = "A"\n{front}\n+++\n'


def lines(pattern, count):
    return "".join(pattern.format(n) + "\n" for n in range(count))


def project(root, name, text):
    profile = json.dumps({"basics": {"name": "Ada Example"}})
    write_files(root, {"site.toml": SITE, "profile.json": profile, name: text})
    return root


REFUSED = {
    **{key: (yaml_post(f"{ALIASES}{key}: *a10"), MANY) for key in ("tags", "date", "draft")},
    "keys": (yaml_post(lines("k{}: v", 60_000)), MANY),
    "fewer keys": (yaml_post(lines("k{}: v", 5_000)), "limit of 1,000 keys"),
    "toml keys": (toml_post(lines("k{} = 1", 60_000)), MANY),
    "dots": (toml_post("a." * 50_000 + "a = 1"), DEEP),
    "quoted dots": (toml_post("x = {" + '"a" . ' * 50_000 + "a = 1}"), DEEP),
    "dots in a header": (("site.toml", SITE + "[" + "a." * 50_000 + "a]"), DEEP),
    "many dotted keys": (toml_post(lines("k{}" + ".a" * 30 + " = 1", 12_000)), MANY),
    "toml arrays": (toml_post("x = " + "[" * 10_000), DEEP),
    "unclosed toml text": (toml_post('x = "' + '\\"' * 200_000), "Illegal character"),
    "yaml flow": (yaml_post("x: " + "[" * 100_000), DEEP),
    "yaml blocks": (yaml_post("x:\n" + "- " * 100_000), DEEP),
    "own alias": (yaml_post("tags: &a [*a]"), "recursive"),
    "long alias": (yaml_post(f"a: &a {'x' * 50_000}\ntags: [{'*a,' * 9_000}]"), "with aliases"),
    "tag": (yaml_post("summary: !Kung songs"), "quote this text"),
    "escape": (yaml_post('summary: "\\UFFFFFFFF"'), "is no character"),
    "json depth": (("profile.json", "[" * 100_000), DEEP),
    "json depth that parses": (("profile.json", '{"a":' * 400 + "1" + "}" * 400), DEEP),
    "json keys": (("profile.json", json.dumps(dict.fromkeys(range(60_000), 1))), "1,000 keys"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_it_is_refused_by_name(tmp_path, case):
    (name, text), reason = REFUSED[case]
    with pytest.raises(ContentError) as refusal:
        capped_call(load, project(tmp_path, name, text))
    assert any(p.startswith(f"content/{name}: ") and reason in p for p in refusal.value.problems)


def warnings_of(root):
    return load(root).warnings


def test_a_body_with_very_many_unused_footnotes_gives_the_first_of_them(tmp_path):
    text = "---\ntitle: A\n---\n" + lines("[^n{0}]: Unused.\n\nWords {0}.\n", 20_000)
    warnings = capped_call(warnings_of, project(tmp_path, POST, text))
    assert len(warnings) == MAX_NOTES + 1
    assert any("more than 200 warnings" in warning for warning in warnings)


def test_the_command_refuses_it_too(tmp_path):
    project(tmp_path, *REFUSED["tags"][0])
    for name in ("wrangler.toml", "workers", "node_modules"):
        (tmp_path / name).symlink_to(ROOT / name)
    done = capped_command("build", cwd=tmp_path, preload=["datspace_cli.project.build"])
    assert done.returncode == 1 and f"{POST}: is over the {MANY}" in done.stderr


def test_what_is_within_the_limits_is_read():
    assert load_yaml("a: &a [1, no]\nb: *a") == {"a": ["1", "no"], "b": ["1", "no"]}
    assert load_json_at(' {"a": 1} text', 1) == ({"a": 1}, 9)
    dots = "a." * 70_000
    text = f'a.b = \'{dots}\' # {dots}\nc = """\n"{dots}\\""""\nd = [{"1.5, " * 99}]'
    assert load_toml(text) == {"a": {"b": dots}, "c": f'"{dots}"', "d": [1.5] * 99}


def test_the_cap_on_time_holds(monkeypatch):
    monkeypatch.setattr("support.caps.CPU_SECONDS", 0.1)
    with pytest.raises(AssertionError, match="CPU"):
        capped_call(sum, range(10**12))


def test_the_cap_on_memory_holds():
    with pytest.raises(AssertionError, match="bytes"):
        capped_call(bytearray, 2**29)
