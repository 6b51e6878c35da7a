import tomllib

import yaml
from helpers import ROOT

from aridcast.study_files import flatten, load_study


def test_conda_environment_has_the_packages_dependencies():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    conda = yaml.safe_load((ROOT / "conda.yaml").read_bytes())
    assert conda["dependencies"][-1]["pip"] == project["dependencies"]


def test_every_setting_is_documented():
    page = (ROOT / "docs" / "settings.md").read_text("utf-8")
    keys = dict(flatten(load_study("vegetation").model_dump()))
    assert [key for key in keys if f"`{key}`" not in page] == []
