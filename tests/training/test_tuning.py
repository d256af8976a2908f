import json

import pytest
import typer
from typer.testing import CliRunner

import samewho
from samewho.cli.tune import tune as command
from samewho.core import InputError, Settings
from samewho.core.crocs import CrocsSettings
from samewho.pipeline.progress import Progress
from samewho.read.labelled import read_labelled
from samewho.read.settings import read_settings
from samewho.training.tuning import folds_of, line_search, tune

LIVES = {
    "cellist": "played the cello concerto with the Vienna Philharmonic in Salzburg",
    "smuggler": "was arrested by Interpol for smuggling diamonds from Angola",
}
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")


def record(id, text, name, entity):
    start = text.index(name)
    return {"id": id, "text": text, "mentions": [{"start": start, "end": start + len(name), "entity": entity}]}


SMITHS = [
    record(f"{who}-{day}", f"John Smith {what} on {day}.", "John Smith", who)
    for who, what in LIVES.items()
    for day in DAYS
]


@pytest.fixture
def saved(tmp_path):
    def save(records):
        path = tmp_path / "labelled.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        return path

    return save


def run(*args):
    app = typer.Typer()
    app.command()(command)
    return CliRunner().invoke(app, [*map(str, args), "--lang", "en", "--jobs", "1"], catch_exceptions=False)


def test_the_line_search_climbs_down_from_one_and_stops_at_the_first_drop():
    tried = []

    def score(theta):
        tried.append(theta)
        return 9 if theta < 0.3 else -abs(theta - 0.68)

    assert line_search(score) == 0.68
    assert tried == pytest.approx([1 - step / 100 for step in range(34)])


def test_the_line_search_crosses_a_plateau():
    assert line_search(lambda theta: 0.2 < theta <= 0.4) == 0.4


def test_the_folds_share_out_the_documents_evenly():
    folds = folds_of(197)
    assert list(map(len, folds)) == [66, 66, 65]
    assert sorted(n for fold in folds for n in fold) == list(range(197))


def test_a_threshold_that_splits_everyone_is_mended_and_the_saved_file_is_reused(saved, tmp_path):
    start, tuned = tmp_path / "start.toml", tmp_path / "tuned.toml"
    start.write_text("kb = 'none'\n[crocs]\nthreshold = 0.99\ngamma = 0.7")
    done = run(saved(SMITHS), "--settings", start, "-o", tuned)
    before, after = map(float, done.stdout.splitlines()[-1].split()[1:])
    assert before < 60 and after == 100
    assert read_settings(tuned).crocs.gamma == 0.7
    with samewho.resolve(SMITHS, settings=tuned) as corpus:
        assert [entity.document_count for entity in corpus.search("John Smith")] == [6, 6]


def test_the_default_methods_lean_is_fitted(saved):
    one_man = [r | {"mentions": [r["mentions"][0] | {"entity": "smith"}]} for r in SMITHS]
    tuned = tune(
        read_labelled(saved(one_man)), Settings(lang="en", lean=-10, kb=("none",), jobs=1), ["threshold"], Progress()
    )
    assert tuned.settings.lean > -10 and tuned.settings.theta is None
    assert all(fold.after > fold.before for fold in tuned.folds)


def test_without_a_gain_the_settings_stay_and_the_output_is_a_settings_file(saved, tmp_path):
    done = run(saved(SMITHS), "--entities", "crocs", "--fit", "theta", "--kb", "none")
    assert "# Tuning gained nothing" in done.stdout
    (tmp_path / "out.toml").write_text(done.stdout)
    assert read_settings(tmp_path / "out.toml") == Settings(lang="en", kb=("none",), theta=0.65, crocs=CrocsSettings())


@pytest.mark.parametrize(
    ("records", "message"),
    [
        (SMITHS[:4], "three folds need 6"),
        ([*SMITHS, SMITHS[0]], "is repeated"),
        ([record(r["id"], r["text"], "John Smith", r["id"]) for r in SMITHS], "in two documents"),
    ],
)
def test_labels_that_can_teach_nothing_are_refused(saved, records, message):
    with pytest.raises(InputError, match=message):
        run(saved(records))


def test_the_output_cannot_overwrite_the_labels(saved):
    with pytest.raises(InputError, match=r"give a \.toml file"):
        run(path := saved(SMITHS), "-o", path)
