import pytest

from support.browser import Visitor, browser

__all__ = ["browser"]


class StillVisitor(Visitor):
    """Asks for reduced motion unless told otherwise: a moving scope keeps a core busy."""

    def __call__(self, url=None, **options):
        return super().__call__(url, **{"reduced_motion": "reduce"} | options)


def _visiting(browser):
    visitor = StillVisitor(browser)
    yield visitor
    visitor.close()
    assert visitor.faults() == []


visit = pytest.fixture(_visiting, name="visit")
long_visit = pytest.fixture(_visiting, name="long_visit", scope="module")
