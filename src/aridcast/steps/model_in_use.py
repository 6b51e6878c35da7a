"""What ``forecast`` and ``project`` both start from: a saved model, and the months it continues."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from aridcast.data.panel import Panel
from aridcast.data.sources import Data, is_given
from aridcast.models.forecaster import Forecaster
from aridcast.models.saved_model import SavedModel
from aridcast.records.recent import load_recent
from aridcast.reporting.tables import labelled
from aridcast.settings import Study
from aridcast.study_files import READING_SETTINGS, Overrides, amend_study


@dataclass(frozen=True, eq=False)
class ModelInUse:
    model: SavedModel
    uri: str

    def inputs(
        self, role: Forecaster, data: Data, overrides: Overrides, step: str, free: Sequence[str]
    ) -> tuple[Study, Panel]:
        """The stored settings with the ``free`` ones overridden, and the record to continue."""
        stored, history = Study(**self.model.study), self.model.history
        if not is_given(data):
            return amend_study(stored, overrides, step, free), history
        study = amend_study(stored, overrides, step, (*free, *READING_SETTINGS))
        return study, load_recent(data, study, history, role.recipe.window)

    def stamped(self, tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
        return {
            name: labelled(table.assign(model_uri=self.uri), simulated=self.model.history.simulated)
            for name, table in tables.items()
        }
