"""One peer's forecasts, one month ahead. Runs in the peers' own environment, without aridcast.

The record has the columns ds, unique_id, y, precipitation and temperature. For each fold, a peer
is fitted on the months before `fit_end`, and predicts each month from all months before it.
"""

import argparse
import functools
import logging
import warnings

import numpy as np
import pandas as pd

DRIVERS = ["precipitation", "temperature"]


def filled(record, fold):
    """Gaps take their calendar month's mean in the training years, as in aridcast."""
    values = record[["y", *DRIVERS]]
    seen = values.where(record.ds < fold.fit_end)
    usual = seen.groupby([record.unique_id, record.ds.dt.month]).transform("mean")
    return record.fillna(usual)


@functools.cache
def chronos_pipeline():
    from chronos import Chronos2Pipeline

    return Chronos2Pipeline.from_pretrained("amazon/chronos-2", device_map="cpu")


def chronos_2(record, fold):
    """Zero-shot, with past rain and temperature. It takes gaps as they are."""
    for _, rows in record.groupby("unique_id"):
        scored = np.flatnonzero(rows.ds >= fold.start)
        contexts = [
            {
                "target": rows.y.to_numpy()[:end],
                "past_covariates": {name: rows[name].to_numpy()[:end] for name in DRIVERS},
            }
            for end in scored
        ]
        _, means = chronos_pipeline().predict_quantiles(contexts, prediction_length=1)
        yield rows.iloc[scored].assign(predicted=[mean.item() for mean in means])


def auto_arima(record, fold):
    from statsforecast.models import AutoARIMA

    for _, rows in filled(record, fold).groupby("unique_id"):
        model = AutoARIMA(season_length=12).fit(rows.y[rows.ds < fold.fit_end].to_numpy())
        scored = np.flatnonzero(rows.ds >= fold.start)
        means = [model.forward(rows.y.to_numpy()[:end], h=1)["mean"][0] for end in scored]
        yield rows.iloc[scored].assign(predicted=means)


def nhits(record, fold):
    """One model for all regions, with past rain and temperature."""
    from neuralforecast import NeuralForecast
    from neuralforecast.models import NHITS

    model = NHITS(
        h=1,
        input_size=24,
        hist_exog_list=DRIVERS,
        scaler_type="standard",
        max_steps=500,
        windows_batch_size=128,
        logger=False,
        enable_progress_bar=False,
        enable_model_summary=False,
    )
    record = filled(record, fold)
    forecaster = NeuralForecast([model], freq="MS")
    forecaster.fit(record[record.ds < fold.fit_end])
    for month in record.ds[record.ds >= fold.start].unique():
        yield forecaster.predict(record[record.ds < month]).rename(columns={"NHITS": "predicted"})


PEERS = {"chronos-2": chronos_2, "autoarima": auto_arima, "nhits": nhits}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("record")
    parser.add_argument("folds", help="CSV: fit_end, start, stop")
    parser.add_argument("out")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    logging.disable(logging.INFO)

    record = pd.read_csv(options.record, parse_dates=["ds"])
    folds = pd.read_csv(options.folds, parse_dates=["fit_end", "start", "stop"])
    parts = [
        part[["ds", "unique_id", "predicted"]]
        for fold in folds.itertuples()
        for part in PEERS[options.peer](record[record.ds < fold.stop], fold)
    ]
    pd.concat(parts).to_csv(options.out, index=False)


if __name__ == "__main__":
    main()
