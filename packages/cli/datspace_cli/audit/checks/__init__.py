"""What `datspace check` and the end of a deploy ask of a running network."""

from dataclasses import dataclass
from typing import Any

from datspace_cli.terminal import one_line


@dataclass(frozen=True)
class Result:
    surface: str
    subject: str
    fault: str | None = None
    # False if a new domain has the fault by default, and the site works with it.
    fails_a_deploy: bool = True

    def __str__(self) -> str:
        line = one_line(f"{'FAIL' if self.fault else 'ok':4}  {self.surface:4}  {self.subject}")
        return f"{line}\n{'':12}{one_line(self.fault)}" if self.fault else line

    def plain(self) -> dict[str, Any]:
        fault = {"fault": self.fault} if self.fault else {}
        return {"surface": self.surface, "subject": self.subject, "ok": not self.fault, **fault}
