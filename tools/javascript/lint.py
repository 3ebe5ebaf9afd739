"""Checks JavaScript with Biome, and its JSDoc types with tsc. `--write` applies Biome's fixes.

It takes every module of the repository in the working directory, but those in `exempt.txt`.
"""

import subprocess
import sys
from pathlib import Path

from datspace_cli.project.project import Project
from datspace_cli.project.toolchain import Toolchain

HERE = Path(__file__).resolve().parent
PACKAGES = ("@biomejs/biome@2.6.11", "typescript@7.1.2")
EXEMPT = frozenset((HERE / "exempt.txt").read_text().splitlines())
_TSC_FLAGS = (
    *("--ignoreConfig", "--noEmit", "--pretty", "false", "--allowJs", "--checkJs", "--strict"),
    *("--target", "esnext", "--module", "preserve", "--lib", "esnext,dom"),
)


def modules() -> list[str]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    listed = subprocess.check_output([*command, "*.js", "*.mjs"], text=True).split("\0")
    return [name for name in listed if name not in EXEMPT and Path(name).is_file()]


def type_errors(tsc: Path, names: list[str], environment: dict[str, str]) -> list[str]:
    """tsc also reports on the exempt modules that these import, and cannot be told not to."""
    command = [str(tsc), *_TSC_FLAGS, *names]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode and not done.stdout:
        return [f"tsc failed: {done.stderr}"]
    errors, is_exempt = [], False
    for line in done.stdout.splitlines():
        # An indented line goes on with the error above it.
        if not line.startswith(" "):
            is_exempt = line.partition("(")[0] in EXEMPT
        if not is_exempt:
            errors.append(line)
    return errors


def main() -> int:
    if not (names := modules()):
        return 0
    project = Project(HERE.parents[1])
    toolchain = Toolchain(project)
    programs = toolchain.npm_install(project.private / "lint", PACKAGES) / ".bin"
    biome = [str(programs / "biome"), "check", "--error-on-warnings", f"--config-path={HERE}"]
    style = subprocess.run([*biome, *sys.argv[1:], *names], env=toolchain.environment)
    # As in Python, tests need no types.
    typed = [name for name in names if not name.startswith("tests/")]
    errors = type_errors(programs / "tsc", typed, toolchain.environment) if typed else []
    for error in errors:
        print(error, file=sys.stderr)
    return 1 if style.returncode or errors else 0


if __name__ == "__main__":
    sys.exit(main())
