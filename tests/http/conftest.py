import pytest

from tests.http.server import serving


@pytest.fixture
def server(shop):
    with serving(shop) as running:
        yield running
