"""A network's tools as typed calls."""

from collections.abc import Mapping
from typing import Any, TypeVar
from uuid import uuid4

from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python

from datspace_cli.client.connection import Connection
from datspace_cli.client.retry import send_with_retries
from datspace_cli.failure import Misuse, NoSuchTool, Unreachable
from datspace_contract.content.entry_tools import Entries, Fetched
from datspace_contract.content.work import Work
from datspace_contract.content.work_tools import Graph, Stations
from datspace_contract.cv.profile import Profile
from datspace_contract.inbox.tools import Erased, Exchange, Sent
from datspace_contract.ledger.events import EventType
from datspace_contract.ledger.tools import Events
from datspace_contract.registry.usage import Usage, Usages
from datspace_contract.search.replies import Matches
from datspace_contract.skills.tools import Findings
from datspace_contract.tools import FIRST_TOOLS, TOOLS

M = TypeVar("M", bound=BaseModel)


class Client(Connection):
    """A network's tools. Each call raises ApiError or Unreachable.

    >>> with Client("http://localhost:8787") as network:
    ...     first = network.list_stations().stations[0]
    """

    def list_stations(self) -> Stations:
        return self.typed(Stations, self.call("list_stations"))

    def get_work(self, slug: str) -> Work:
        return self.typed(Work, self.call("get_work", {"slug": slug}))

    def search(self, query: str, *, limit: int | None = None) -> Matches:
        return self.typed(Matches, self.call("search", {"query": query, "limit": limit}))

    def check_skills(self, skills: list[str] | None = None) -> Findings:
        return self.typed(Findings, self.call("check_skills", {"skills": skills}))

    def get_graph(self) -> Graph:
        return self.typed(Graph, self.call("get_graph"))

    def get_profile(self, *, sections: list[str] | None = None) -> Profile:
        return self.typed(Profile, self.call("get_profile", {"sections": sections}))

    def get_ledger(
        self, *, limit: int | None = None, type: EventType | None = None, before: int | None = None
    ) -> Events:
        arguments = {"limit": limit, "type": type, "before": before}
        return self.typed(Events, self.call("get_ledger", arguments))

    def transmit(
        self, *, reply_to: str, body: str, name: str | None = None, key: str | None = None
    ) -> Sent:
        arguments = {"name": name, "reply_to": reply_to, "body": body, "key": key}
        return self.typed(Sent, self.call("transmit", arguments))

    def get_message(self, id: str, key: str) -> Exchange:
        return self.typed(Exchange, self.call("get_message", {"id": id, "key": key}))

    def erase_message(self, id: str, key: str) -> Erased:
        return self.typed(Erased, self.call("erase_message", {"id": id, "key": key}))

    def fetch(self, id: str) -> Fetched:
        return self.typed(Fetched, self.call("fetch", {"id": id}))

    def list_entries(
        self,
        *,
        kind: str | None = None,
        tag: str | None = None,
        since: str | None = None,
        until: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Entries:
        filters = {"kind": kind, "tag": tag, "since": since, "until": until}
        arguments = {**filters, "limit": limit, "cursor": cursor}
        return self.typed(Entries, self.call("list_entries", arguments))

    def call(self, tool: str, arguments: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Any tool's whole reply, by the tool's name. The network judges the arguments."""
        known = {tool: TOOLS[tool].usage} if tool in TOOLS else self.usages()
        if tool not in known:
            raise NoSuchTool(f"{self.api} has no tool {tool}. It has {', '.join(known)}.")
        return self.call_as(known[tool], arguments)

    def usages(self) -> dict[str, Usage]:
        """How to call each of this network's tools, its owner's own included."""
        reply = send_with_retries(self, "GET", "/api/tools")
        if reply.status_code == 404:  # The original has no such route.
            return {name: TOOLS[name].usage for name in FIRST_TOOLS}
        return {usage.name: usage for usage in self.typed(Usages, self.read(reply)).tools}

    def call_as(self, spec: Usage, arguments: Mapping[str, Any] | None) -> dict[str, Any]:
        given = {name: value for name, value in (arguments or {}).items() if value is not None}
        if missing := [name for name in spec.path_fields if name not in given]:
            raise Misuse(f"{spec.name} needs {', '.join(missing)}.")
        # Dates, enums, tuples and models as JSON has them. Text is the network's to judge.
        given = {k: v if isinstance(v, str) else to_jsonable_python(v) for k, v in given.items()}
        try:
            target = spec.target(given)
        except UnicodeError:
            raise Misuse("An argument is not valid Unicode.") from None
        if spec.read_only:
            # Escaped, or a slug that ends in `.md` would ask for Markdown.
            path, mark, query = target.partition("?")
            return self.request("GET", path.replace(".", "%2E") + mark + query)
        # The key lets a dropped connection be tried again with no second message.
        key = {"idempotency-key": str(uuid4())}
        return self.request(spec.method, target, json=given, headers=key)

    def typed(self, model: type[M], reply: Any) -> M:
        """A reply as a model. Fields that a newer network adds are passed over."""
        try:
            return model.model_validate(reply, extra="ignore")
        except ValidationError as error:
            field = ".".join(map(str, error.errors()[0]["loc"]))
            raise Unreachable(f"The reply from {self.api} has no usable `{field}`.") from None
