import pytest

from aridcast import InputError
from aridcast.models.architectures import ARCHITECTURES
from aridcast.study_files import amend_study, load_policy, load_study


def test_paper_study_has_all_twelve_architectures_and_the_papers_deltas():
    study = load_study("vegetation-paper")
    assert len(set(study.architectures) & set(ARCHITECTURES)) == len(study.architectures) == 12
    assert [(s.warming, s.rain_percent) for s in study.scenarios] == [(1.5, -8), (2.8, -15)]
    assert not study.projection.refits


def test_default_study_applies_no_other_regions_deltas():
    assert load_study("vegetation").scenarios is None


def test_overrides_keep_names_as_text_and_type_numbers():
    study = load_study(
        "vegetation-paper",
        ["regions=[01, 1, NO]", "network.learning_rate=1e-2", "quality.clip=null", "drivers=[]"],
    )
    assert study.regions == ("01", "1", "NO")
    assert study.network.learning_rate == 0.01
    assert (study.quality.clip, study.quality.min_valid_pixels, study.drivers) == (None, 50, ())


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("projection.chain=5", "Did you mean 'projection.chains'"),
        ("seed", "KEY=VALUE"),
        ("seed=[1", "not valid YAML"),
        ("projection.chains=1000000", "projection.chains"),
        ("architectures=[]", "architectures"),
        ("network.window=36", "cv.lead_in"),
        ("scenarios=[{name: s, warming: 30}]", "'scenarios.0.warming'"),
        ("quality.clip=[1, 0]", "lower bound"),
    ],
)
def test_bad_override_names_the_cause(override, message):
    with pytest.raises(InputError, match=message):
        load_study("vegetation", [override])


def test_policy_path_is_relative_to_the_study_file(tmp_path):
    folder = tmp_path / "studies"
    folder.mkdir()
    (folder / "mine.yaml").write_text("architectures: [gru]\npolicy: strict.yaml\n")
    (folder / "strict.yaml").write_text(
        "stable: {mean_r2_above: 0.9, worst_region_r2_above: 0.8}\nrank_by: cv_skill\n"
    )
    assert load_policy(load_study("studies/mine.yaml").policy).stable.mean_r2_above == 0.9


def test_later_step_may_repeat_but_not_change_training_settings():
    stored = load_study("vegetation", ["architectures=[gru]"])
    amended = amend_study(stored, ["architectures=[gru]", "seed=1"], "project", ["seed"])
    assert amended.seed == 1
    with pytest.raises(InputError, match="project cannot change 'architectures'"):
        amend_study(stored, ["architectures=[lstm]"], "project", ["seed"])
