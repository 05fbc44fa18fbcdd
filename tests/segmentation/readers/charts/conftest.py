import textwrap

import pytest

from ritornello.segmentation.readers import read_charts


@pytest.fixture(scope="session")
def read():
    """The one chart in a text, which may be indented."""

    def read(text, unit=""):
        (chart,) = read_charts(textwrap.dedent(text).removeprefix("\n").encode(), unit)
        return chart

    return read
