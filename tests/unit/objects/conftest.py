import pytest

from support.memory_objects import MemoryObjects


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def objects():
    return MemoryObjects({"INBOX_TO": "owner@example.com"})
