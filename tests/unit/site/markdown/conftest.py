import pytest

from datspace_contract.content.site import Site
from datspace_site.markdown import Renderer

PLACES = {
    "posts/here/index.md": "/posts/here",
    "posts/flat.md": "/posts/flat",
    "posts/Seed Library.md": "/posts/seed-library",
    "stations/kiln/index.md": "/s/kiln",
    "pages/about.md": "/about",
}


class Project:
    def __init__(self, root):
        self.root, self.places = root, dict(PLACES)

    def write(self, name, data=b""):
        path = self.root / "content" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    def renderer(self, **settings):
        places = {self.root / "content" / name: path for name, path in self.places.items()}
        return Renderer(self.root, Site(name="Site", description="A site", **settings), places)

    def render(self, body, name="posts/here/index.md", **settings):
        source = self.root / "content" / name
        return self.renderer(**settings).render(body, source, self.places[name], 1)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(params=["commonmark", "python"])
def render(project, request):
    """For what both dialects do."""
    return lambda body, **more: project.render(body, markdown=request.param, **more)
