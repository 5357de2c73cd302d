"""What a plant could use instead of Tuyere. Each peer fills in the `Series` that it is given."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tuyere_models.block import GUR

WEEK = 168
CONTEXT = 336


def boosted(result, blank, measured):
    """The mean of a ridge regression and LightGBM on lags, refitted weekly, with a rolling conformal interval.

    `measured` is the target for every hour of the history.
    """
    import lightgbm
    from sklearn.linear_model import Ridge

    last = pd.Series(measured).ffill()
    features = _lags(result.hours, last, with_assays=not blank.name.startswith("gur"))
    wanted = (pd.Series(measured).shift(-blank.ahead) - last).to_numpy()
    unit = np.nanmean(np.abs(wanted[: result.first]))
    settings = {"objective": "huber", "learning_rate": 0.05, "num_leaves": 15, "feature_fraction": 0.3}
    settings |= {"min_data_in_leaf": 30, "verbose": -1, "num_threads": 1}
    change = np.full(len(measured), np.nan)
    for start in range(result.first - 2 * WEEK, len(measured), WEEK):
        rows = np.flatnonzero(np.isfinite(wanted[: start - blank.ahead]))
        scaled = ((features - features[rows].mean(axis=0)) / (features[rows].std(axis=0) + 1e-9)).clip(-5, 5)
        target, week = wanted[rows] / unit, scaled[start : start + WEEK]
        linear = Ridge(300).fit(scaled[rows], target.clip(-5, 5)).predict(week)
        trees = lightgbm.train(settings, lightgbm.Dataset(scaled[rows], target), 250).predict(week)
        change[start : start + WEEK] = unit * (linear + trees) / 2
    errors = pd.Series(wanted - change).shift(blank.ahead).rolling(CONTEXT, min_periods=24)
    value = last + change
    bounds = (value, value + errors.quantile(0.05).ffill(), value + errors.quantile(0.95).ffill())
    return _filled(blank, *(column.to_numpy()[result.first :] for column in bounds))


def chronos(result, blanks, measured):
    """Chronos-2, zero-shot on the last two weeks of GUR, for the three horizons at once."""
    from chronos import Chronos2Pipeline

    pipeline = Chronos2Pipeline.from_pretrained("amazon/chronos-2", device_map="cpu")
    rows = np.flatnonzero(np.isfinite(measured[result.first :]))
    contexts = [measured[: result.first + row + 1][-CONTEXT:].astype(np.float32) for row in rows]
    found, _ = pipeline.predict_quantiles(contexts, 3, [0.5, 0.05, 0.95], batch_size=32)
    quantiles = np.full((len(measured) - result.first, 3, 3), np.nan)
    quantiles[rows] = [each[0].numpy() for each in found]
    return {name: _filled(blank, *quantiles[:, blank.ahead - 1].T) for name, blank in blanks.items()}


def _lags(hours, last, with_assays):
    process = pd.DataFrame(hours.raw[:, 0]).ffill()
    columns = [last.shift(lag) - last for lag in range(1, 13)]
    columns += [last.ewm(halflife=life).mean() - last for life in (3, 12, 72)]
    columns += [process.diff(), process.diff().shift(), process - process.ewm(halflife=12).mean()]
    columns.append(pd.Series(hours.newest[:, GUR] - hours.raw[:, 0, GUR]))
    if with_assays:
        columns.append(pd.DataFrame(hours.assay[:, :, 0] - hours.assay[:, :, :12].mean(axis=2)))
    return pd.concat(columns, axis=1).fillna(0).to_numpy()


def _filled(blank, value, lower, upper):
    answered = np.isfinite(value + lower + upper)
    value = np.where(answered, value, np.nan)
    return replace(blank, value=value, lower=lower, upper=upper, degraded=np.zeros_like(answered))
