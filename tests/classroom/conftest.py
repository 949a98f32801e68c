import pytest
from joblib import parallel_config


@pytest.fixture(autouse=True, scope="module")
def isolate_commands(tmp_path_factory):
    """Run in one process, with a fixed secret, outside any project."""
    with pytest.MonkeyPatch.context() as patch, parallel_config("sequential"):
        patch.setattr("secrets.token_hex", lambda size: "5e" * size)
        patch.chdir(tmp_path_factory.mktemp("cwd"))
        yield


@pytest.fixture(scope="module")
def skip_slow_outputs():
    """Keep task sheets and feedback as Markdown, and omit the generalisation accuracy."""

    def encode_markdowns(markdowns, language, substitutions):
        return [markdown.encode() for markdown in markdowns]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("patclass.classroom.roster.render_pdfs", encode_markdowns)
        patch.setattr("patclass.classroom.grade.render_pages", encode_markdowns)
        patch.setattr("helpers.evaluation.scores.get_population", lambda dataset: None)
        yield
