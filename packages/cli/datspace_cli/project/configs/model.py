"""The keys of a wrangler.toml that the checks read. wrangler itself judges the rest."""

from collections.abc import Iterable

from pydantic import BaseModel, ValidationError
from typing_extensions import TypedDict

from datspace_cli.failure import Failure
from datspace_cli.project.project import Project, Worker


class Route(BaseModel):
    pattern: str = ""
    custom_domain: bool = False


class Service(BaseModel):
    binding: str
    service: str


class Named(BaseModel):
    name: str


class Mail(BaseModel):
    allowed_sender_addresses: list[str] | None = None


class ObjectBinding(Named):
    class_name: str
    script_name: str | None = None


class DurableObjects(BaseModel):
    bindings: list[ObjectBinding] = []


class Export(BaseModel):
    storage: str | None = None


class Migration(TypedDict, total=False):
    new_sqlite_classes: list[str]
    deleted_classes: list[str]
    renamed_classes: list[dict[str, str]]
    transferred_classes: list[dict[str, str]]


class Assets(BaseModel):
    directory: str | None = None
    binding: str | None = None
    html_handling: str = "auto-trailing-slash"
    not_found_handling: str = "none"
    run_worker_first: bool | list[str] = False


class Config(BaseModel):
    name: str = ""
    main: str | None = None
    compatibility_date: str | None = None
    compatibility_flags: list[str] = []
    workers_dev: bool | None = None
    route: Route | str | None = None
    routes: list[Route | str] = []
    services: list[Service] = []
    ratelimits: list[Named] = []
    send_email: list[Mail] = []
    durable_objects: DurableObjects = DurableObjects()
    exports: dict[str, Export] = {}
    migrations: list[Migration] = []
    assets: Assets | None = None

    @classmethod
    def read(cls, project: Project, worker: Worker) -> "Config":
        try:
            return cls.model_validate(project.config(worker))
        except ValidationError as invalid:
            error = invalid.errors()[0]
            key = ".".join(part for part in error["loc"] if isinstance(part, str))
            fix = "Write it as in a project from datspace init."
            raise Failure(f"{project.config_name(worker)}: {key}: {error['msg']}. {fix}") from None

    @property
    def custom_domains(self) -> list[str]:
        routes = [route for route in (*self.routes, self.route) if isinstance(route, Route)]
        return [route.pattern for route in routes if route.custom_domain]

    @property
    def sqlite_classes(self) -> set[str]:
        """Declared under `exports`, or in the older `migrations`."""
        classes = {name for name, export in self.exports.items() if export.storage == "sqlite"}
        return classes | classes_after(self.migrations)


def classes_after(migrations: Iterable[Migration]) -> set[str]:
    """The SQLite classes that a config's `migrations` leave."""
    classes: set[str] = set()
    for migration in migrations:
        moved = (*migration.get("renamed_classes", ()), *migration.get("transferred_classes", ()))
        classes.update(migration.get("new_sqlite_classes", ()), (m.get("to", "") for m in moved))
        classes.difference_update(migration.get("deleted_classes", ()))
    return classes
