"""These take the place of the shared fixtures, which another folder may have started already."""

import pytest

from support.network import refuse_in_a_unit_test


@pytest.fixture
def network():
    refuse_in_a_unit_test("workerd")


@pytest.fixture
def browser():
    refuse_in_a_unit_test("a browser")
