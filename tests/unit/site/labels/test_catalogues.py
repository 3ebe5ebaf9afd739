"""Our catalogues are whole, and an owner's are read or their mistakes named."""

import runpy
import subprocess
import sys

import pytest
from babel.localedata import locale_identifiers
from markupsafe import Markup

from datspace_contract.hosting.labels import N_, Labels
from datspace_site.labels.catalogues import OURS, TEMPLATE, faults_in, forms_of, key_of, parse
from datspace_site.labels.language import ENGLISH, labels_of
from datspace_site.loading.reading import ContentError
from support.network import ROOT

RESULTS = "%(num)s result", "%(num)s results"
PLURAL = 'msgid "%(num)s result"\nmsgid_plural "%(num)s results"\n'


@pytest.fixture(scope="module")
def marked():
    labels = runpy.run_path(str(ROOT / "tools" / "labels.py"))["marked"]()
    return {key_of(message): message for message in labels if message.id}


def with_files(root, language, **files):
    (root / "theme" / "labels").mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (root / "theme" / "labels" / f"{name}.po").write_bytes(text.encode())
    return labels_of(root, language)


def test_the_template_has_each_marked_label(marked):
    listed = {key_of(message) for message in parse(TEMPLATE.read_text("utf-8")) if message.id}
    assert listed == set(marked), "Run `make labels`."


@pytest.mark.parametrize("language", ["de", "es", "fr", "ja", "pt"])
def test_each_label_is_translated_with_its_placeholders(marked, language):
    catalogue = parse((OURS / f"{language}.po").read_text("utf-8"))
    done = {key_of(m): m for m in catalogue if m.id and all(forms_of(m.string)) and not m.fuzzy}
    assert sorted(set(marked) - set(done)) == [], "Run `make labels`, and translate these."
    faults = {key: list(faults_in(done[key], label, catalogue)) for key, label in marked.items()}
    assert {key: found for key, found in faults.items() if found} == {}


@pytest.mark.parametrize(
    ("language", "told"),
    [
        ("en-GB", ["en", "Posts", "2024-01-09", "Jan 2024", "0 results", "1,201 results"]),
        ("de", ["de", "Beiträge", "09.01.2024", "Jan. 2024", "0 Treffer", "1.201 Treffer"]),
        ("DE-at", ["de", "Beiträge", "09.01.2024", "Jän. 2024", "0 Treffer", "1.201 Treffer"]),
        ("fr", ["fr", "Articles", "9 janv. 2024", "janv. 2024", "0 résultat"]),
        ("pt-BR", ["pt", "Artigos", "9 de jan. de 2024", "jan. de 2024", "0 resultados"]),
        ("pt-PT", ["pt", "Artigos", "09/01/2024"]),
        ("ja", ["ja", "記事", "2024/01/09", "2024年1月", "0件", "1,201件"]),
        ("fi", ["en", "Posts", "9.1.2024", "tammi 2024", "0 results", "1,201 results"]),
        ("qqq-x-1", ["en", "Posts", "2024-01-09", "Jan 2024"]),
    ],
)
def test_a_language_has_its_labels_dates_and_plurals(tmp_path, language, told):
    labels = labels_of(tmp_path, language)
    in_worker = Labels(**labels.plain())
    shown = [labels.language, in_worker.gettext("Posts"), in_worker.day("2024-01-09T23:00-05:00")]
    shown += [labels.month("2024-01-09"), *(in_worker.ngettext(*RESULTS, n) for n in (0, 1201))]
    assert shown[: len(told)] == told
    assert labels.day("2024") == labels.month("2024") == "2024"


@pytest.mark.slow
def test_every_language_that_babel_knows_can_write_a_date(tmp_path):
    for code in locale_identifiers():
        if "_" not in code:
            labels = labels_of(tmp_path, code)
            for shown in (labels.day("2024-01-27"), labels.month("2024-01")):
                assert "2024" in shown and "%" not in shown, code
            assert "27" in labels.day("2024-01-27"), code


def test_english_and_the_worker_load_no_babel(tmp_path):
    code = (
        "import sys, pathlib, datspace_ai.built_in, datspace_site.render\n"
        "datspace_site.labels.language.labels_of(pathlib.Path(), 'en-GB').month('2024-03')\n"
        "sys.exit('babel' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 0


def test_an_owner_changes_one_label_in_a_file_as_notepad_saves_it(tmp_path):
    text = '\ufeff# Mine\r\nmsgid "Posts"\r\nmsgstr "Notes, 100% \\"mine\\""'
    labels = with_files(tmp_path, "en-GB", en=text)
    assert (labels.gettext("Posts"), labels.gettext("Tags")) == ('Notes, 100% "mine"', "Tags")
    assert labels.day("2024-01-09") == "2024-01-09"
    assert with_files(tmp_path, "en", en='msgid "Posts"\nmsgstr "Log"').gettext("Posts") == "Log"


def test_a_regions_file_lies_over_the_languages_and_both_over_ours(tmp_path):
    both = f'msgid "Posts"\nmsgstr "A"\n\n{PLURAL}msgstr[0] "um"\nmsgstr[1] "vários"'
    labels = with_files(tmp_path, "pt-BR", pt=both, pt_BR='msgid "Posts"\nmsgstr "B"')
    assert [labels.gettext(label) for label in ("Posts", "Tags")] == ["B", "Etiquetas"]
    assert [labels.ngettext(*RESULTS, count) for count in (1, 2)] == ["um", "vários"]


def test_an_owner_adds_a_language(tmp_path, marked):
    forms = PLURAL + 'msgstr[0] "wynik"\nmsgstr[1] "wyniki"\nmsgstr[2] "wyników"\n'
    labels = with_files(tmp_path, "pl", pl=forms)
    counted = [labels.ngettext(*RESULTS, count) for count in (1, 22, 112, 1001, 1002)]
    assert counted == ["wynik", "wyniki", "wyników", "wyników", "wyniki"]
    assert labels.language == "en"
    plain = [label for label, message in marked.items() if message.id == label and "%" not in label]
    most = "".join(f'msgid "{label}"\nmsgstr "Ż"\n' for label in plain if '"' not in label)
    assert with_files(tmp_path, "pl", pl=most).language == "pl"


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('msgid "Posts"\nmsgstr Notizen', "line 2: cannot be read"),
        ('msgid "Posts"\nmsgstr „Notizen“', "line 2: cannot be read"),
        ('msgid "Posts"\nmsgstr "Die "besten""', "line 2: cannot be read"),
        ('\nmsgid "Posts"\nmsgid "Tags"\nmsgstr "a"', "line 2: missing msgstr"),
        ('\nmsgstr "a"', "line 2: a msgstr must follow"),
        ('msgid "Write to %(name)s"\nmsgstr "An %(Name)s"', "line 1: %(Name)s is not in"),
        (
            'msgid "Write to %(name)s"\nmsgstr "An %(name)"',
            "line 1: the translation lacks %(name)s",
        ),
        ('msgid "a"\nmsgstr ""\nmsgid "a"\nmsgstr "b"', 'line 3: msgid "a" is in the file twice'),
        ('msgid "%(num)s result"\nmsgstr "a"', "line 1: needs msgid_plural"),
        (PLURAL + 'msgstr[0] "a"', "line 1: msgstr[1] is missing"),
        ('msgid ""\nmsgstr ""\n"Plural-Forms: nplurals=2; plural=n/0;"', "line 1: the header"),
        ('msgid ""\nmsgstr ""\n"Plural-Forms: nplurals=INTEGER;"', "line 1: the header"),
    ],
)
def test_a_mistake_is_named_by_file_and_line(tmp_path, text, told):
    with pytest.raises(ContentError) as caught:
        with_files(tmp_path, "de", de=text)
    assert caught.value.problems[0].startswith(f"theme/labels/de.po: {told}")


def test_what_would_have_no_effect_is_a_warning(tmp_path):
    text = "".join(f'msgid "{label}"\nmsgstr "x"\n' for label in ("All Tags", "Shop", "Talks"))
    labels = with_files(tmp_path, "de", de=text, german=text)
    (tmp_path / "theme" / "base.html").write_text('{{ _("Shop") }}')
    assert labels.warnings(tmp_path, ["Talks"]) == [
        "theme/labels/german.po: is not read; the labels for de are in de.po",
        'theme/labels/de.po: line 1: no page has the label "All Tags"; did you mean "All tags"?',
    ]


def test_a_label_stays_text_beside_a_value_that_is_html():
    _ = Labels("de", {"%(a)s %(b)s": ['<i x="">%(b)s %(a)s']}).for_templates("de", Markup)["_"]
    shown = _("%(a)s %(b)s", a=Markup("<a>1</a>"), b="<%(a)s>")
    assert shown == "&lt;i x=&quot;&quot;&gt;&lt;%(a)s&gt; <a>1</a>"


def test_a_label_marked_for_later_is_english_until_it_is_translated(tmp_path):
    later = N_("Write between 1 and %(most)s.", most=2000)
    assert later == ENGLISH.gettext(later) == "Write between 1 and 2,000."
    assert labels_of(tmp_path, "de").gettext(later) == "Schreiben Sie zwischen 1 und 2.000."
