"""The languages that a repository is written in, by the bytes of its own code."""

import posixpath
import re
from collections import Counter
from contextlib import suppress

from pathspec import GitIgnoreSpec

from datspace_importer.repositories.git import Repository

# A tag is evidence of a skill, so an ending that languages share, such as .h, counts for none.
_ENDINGS = {
    **{"Python": "py pyx", "JavaScript": "js jsx mjs cjs", "TypeScript": "ts tsx mts cts"},
    **{"C": "c", "C++": "cc cpp cxx hpp hh", "C#": "cs", "F#": "fsx", "Objective-C": "mm"},
    **{"Go": "go", "Rust": "rs", "Zig": "zig", "Nim": "nim", "Swift": "swift", "Dart": "dart"},
    **{"Java": "java", "Kotlin": "kt", "Scala": "scala", "Groovy": "groovy", "Ruby": "rb"},
    **{"PHP": "php", "Perl": "pm", "Lua": "lua", "R": "r rmd", "Julia": "jl", "SQL": "sql"},
    **{"Haskell": "hs", "OCaml": "ml", "Elixir": "ex exs", "Erlang": "erl", "Elm": "elm"},
    **{"Clojure": "clj cljs cljc", "Common Lisp": "lisp", "Emacs Lisp": "el", "Racket": "rkt"},
    **{"Shell": "sh bash zsh", "PowerShell": "ps1", "Nix": "nix", "Terraform": "tf"},
    **{"HTML": "html", "CSS": "css scss sass less", "Vue": "vue", "Svelte": "svelte"},
    **{"Fortran": "f90 f95", "CUDA": "cu", "GLSL": "glsl", "Assembly": "asm", "VHDL": "vhd vhdl"},
    **{"SystemVerilog": "sv", "Solidity": "sol", "GDScript": "gd", "Arduino": "ino"},
    **{"Jupyter": "ipynb", "LaTeX": "tex"},
}
_LANGUAGES = {f".{end}": name for name, endings in _ENDINGS.items() for end in endings.split()}
_NOT_OWN = re.compile(
    r"(^|/)(\.[^/]+|_?vendor(ed|s)?|node_modules|bower_components|(third|3rd)[-_]?party|extern(al)?"
    r"|deps|pods|carthage|site-packages|v?env|dist|_?build|_site|target|out|coverage|htmlcov"
    r"|_*generated_*|gen|docs?|fixtures|testdata)/"
    r"|([.-]min|[.-]bundle|\.d|\.pb|_pb2(_grpc)?|[._]generated|\.g|\.designer)\.\w+$"
    r"|(^|/)(jquery|bootstrap)[\w.-]*\.(js|css)$",
    re.IGNORECASE,
)
_GENERATED = (
    "^[[:space:]]*[/#*<;-][^[:alnum:]]*(code generated|generated (by|from|with)|generated$"
    "|auto-?generated|automatically generated|this file (is|was) (auto[a-z]*[ -]?)?generated)"
)
_MARKED = re.compile(r"^(\S+)\s.*(?<![-!])linguist-(?:vendored|generated)(?!=false)", re.MULTILINE)
# A file counts for no more than this, as a larger one is mostly data or a notebook's output.
_MOST_BYTES = 50_000
_MOST_LANGUAGES, _LEAST_SHARE = 5, 0.05


def _language_of(path: str) -> str | None:
    return _LANGUAGES.get(posixpath.splitext(path)[1].lower())


def languages_of(repository: Repository) -> list[str]:
    """The most used first."""
    files = repository.files
    code = {p for p in files if _language_of(p) and not (files[p].is_link or _NOT_OWN.search(p))}
    if attributes := repository.find(".gitattributes"):
        patterns = _MARKED.findall(repository.read(attributes).decode("utf-8-sig", "replace"))
        with suppress(ValueError, re.error):
            code -= set(GitIgnoreSpec.from_lines(patterns).match_files(code))
    if code:
        code -= repository.files_with(_GENERATED, {posixpath.splitext(path)[1] for path in code})
    sizes: Counter[str] = Counter()
    for path in sorted(code):
        sizes[_language_of(path) or ""] += min(files[path].size, _MOST_BYTES)
    least = max(sizes.total() * _LEAST_SHARE, 1)
    return [name for name, size in sizes.most_common(_MOST_LANGUAGES) if size >= least]
