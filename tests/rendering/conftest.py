import shutil

import pytest

from tests.rendering.miniature import enter_project


@pytest.fixture
def project(built_project, tmp_path):
    """A copy of the test module's built project, as the working directory."""
    with enter_project(shutil.copytree(built_project, tmp_path / built_project.name)) as directory:
        yield directory
