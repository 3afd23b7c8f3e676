"""The program keeps every flag, name, key, column and scene that a release has had."""

import pytest
import surface


@pytest.mark.usefixtures("laggard")
@pytest.mark.parametrize("name", surface.PROGRAM_SURFACES)
def test_nothing_released_has_gone(name):
    surface.check(name, surface.PROGRAM_SURFACES[name]())
