"""The members that are fitted to history: a robust linear model, trees on what it leaves, and for lab targets SERCAM."""

from dataclasses import dataclass

import numpy as np

from tuyere_models.forecast.forest import fit_forest, predict_forest
from tuyere_models.forecast.lab import SUMMARIES
from tuyere_models.forecast.linear import fit_linear
from tuyere_models.forecast.process import FROM_USUAL, MOVES
from tuyere_models.forecast.target import Situation, Target
from tuyere_models.networks import regression, sercam
from tuyere_models.networks.design import Design, Inputs
from tuyere_plant.arrays import Arrays, Floats
from tuyere_plant.furnace import Furnace
from tuyere_plant.signals import Role

NETWORK = Design(encoder=(16,), dense=(32, 16), mixture=(32,), learning_rate=3e-3, max_steps=600)
_OWN_PENALTY, _OTHER_PENALTY = 100.0, 500.0
_MEDIAN_REACH, _MEAN_REACH = 0.6, 3.0
"""GUR is judged by absolute error and assays by squared error. In usual departures."""
_LAB_PENALTY = 6.0
_OTHER_REACH, _OWN_REACH, _TREE_REACH = 3.0, 25.0, 4.0
_SPREAD_WEIGHT = 0.5
"""How much the size of the error counts, beside the error, when the trees choose a split."""
_MOST_OTHERS = 200


@dataclass(frozen=True)
class Members:
    """Departures from the level, (hours, horizons), in the target's unit."""

    linear: Floats
    trees: Floats
    """What the trees add to `linear`."""
    network: Floats
    """What SERCAM says instead of their sum; zero without it."""
    spread: Floats
    """The size of error that the trees expect."""
    effects: Floats
    """(hours, horizons, sources) Each source's part in `linear` plus `trees`."""


class Fitted:
    """Fits and runs one target's members. The weights are the model's, so that they can be swapped."""

    def __init__(self, furnace: Furnace, target: Target, inputs: list[str]) -> None:
        self._furnace, self._target = furnace, target
        self.sources = list(dict.fromkeys([target.label, *inputs]))
        positions = {name: index for index, name in enumerate(self.sources)}
        self._source_of = np.array([positions[name] for name in inputs])

    def fit(self, situation: Situation, departures: Floats, network: bool = True) -> Arrays:
        """Rows are in time order, and each has an outcome at every horizon."""
        unit = max(float(_usual_size(departures[:, :1])[0]), self._target.noise / 10, 1e-12)
        wanted = departures / unit
        weights = {"unit": np.array([unit])} | _standardisation(situation.others, wanted[:, 0])
        features = _features(weights, situation)
        is_lab, own = self._target.tag is not None, situation.own.shape[1] + 1
        penalties = np.full(features.shape[1], _OTHER_PENALTY * (_LAB_PENALTY if is_lab else 1))
        penalties[:own] = _OWN_PENALTY
        trust, reach = np.ones(len(wanted)), _MEAN_REACH if is_lab else _MEDIAN_REACH
        weights["slopes"] = np.stack([fit_linear(features, ahead, trust, penalties, reach) for ahead in wanted.T])
        linear = features @ weights["slopes"].T
        left = wanted - linear
        errors = np.column_stack([left.clip(-_TREE_REACH, _TREE_REACH), _SPREAD_WEIGHT * np.abs(left).clip(max=10)])
        weights |= fit_forest(np.column_stack([features, linear]), errors, trust)
        if is_lab and network:
            inputs = self._network_inputs(situation)
            weights |= sercam.fit_sercam(inputs, wanted[:, 0].clip(-_OWN_REACH, _OWN_REACH), NETWORK)
        return weights

    def predict(self, weights: Arrays, situation: Situation) -> Members:
        unit, slopes, horizons = weights["unit"][0], weights["slopes"], self._target.horizons
        features = _features(weights, situation)
        sources = np.zeros(features.shape[1] + horizons, np.int64)
        sources[situation.own.shape[1] + 1 : -horizons] = self._source_of[weights["chosen"]]
        effects = (features[:, None] * slopes) @ (sources[:-horizons, None] == np.arange(len(self.sources)))
        linear = effects.sum(axis=2)
        outputs = predict_forest(weights, np.concatenate([features, linear], axis=1), sources, effects)
        trees, network = outputs[:, :horizons], np.zeros_like(linear)
        if "pca.sd" in weights:
            inputs = self._network_inputs(situation)
            drawn = sercam.sample(weights, inputs.operations, inputs.materials).target.mean(axis=1)
            network = ((drawn + regression.predict(weights, inputs)) / 2)[:, None] - linear - trees
        spread = outputs[:, horizons:] / _SPREAD_WEIGHT
        return Members(unit * linear, unit * trees, unit * network, unit * spread, unit * effects)

    def influence(self, weights: Arrays, situation: Situation) -> Floats:
        """Each tag's share of all that moves the members."""
        sizes = np.abs(self.predict(weights, situation).effects).mean(axis=(0, 1))
        shares = dict(zip(self.sources, sizes / max(sizes.sum(), 1e-300), strict=True))
        return np.array([shares.get(tag.name, 0.0) for tag in self._furnace.tags])

    def _network_inputs(self, situation: Situation) -> Inputs:
        """Departures again. The latest assays join the material grades, as things known beforehand."""
        others, tags = situation.others, self._furnace.process_tags
        moved = others[:, FROM_USUAL : len(tags) * MOVES : MOVES]
        is_control = np.array([tag.role is Role.CONTROL for tag in tags])
        analyses = others[:, (len(tags) + 1) * MOVES :][:, 1 : len(self._furnace.analysis_tags) * SUMMARIES : SUMMARIES]
        known = np.concatenate([analyses, situation.own[:, :4]], axis=1)
        return Inputs(moved[:, is_control], known, moved[:, ~is_control][:, :_MOST_OTHERS])


def _usual_size(values: Floats) -> Floats:
    """Each column's mean absolute value, with its largest 2 % capped. NaN counts as zero."""
    sizes = np.where(np.isnan(values), 0.0, np.abs(values))
    capped = np.minimum(sizes, np.quantile(sizes, 0.98, axis=0)).mean(axis=0)
    usual: Floats = np.maximum(capped, 0.1 * sizes.mean(axis=0))
    return usual


def _standardisation(others: Floats, wanted: Floats) -> Arrays:
    """Drops features that never varied and, of very many, those least correlated with the target."""
    counts = np.maximum((~np.isnan(others)).sum(axis=0), 1)
    ranked = np.sort(others, axis=0)
    centre = np.nan_to_num(ranked[(counts - 1) // 2, np.arange(len(counts))])
    size = _usual_size(others - centre)
    varied = np.flatnonzero(size > 1e-9)
    scores = np.tanh(np.nan_to_num((others - centre)[:, varied] / size[varied]) / _OTHER_REACH)
    strength = np.abs(scores.T @ np.tanh(wanted - wanted.mean()))
    chosen = np.sort(varied[np.argsort(-strength, kind="stable")[:_MOST_OTHERS]])
    return {"chosen": chosen, "centre": centre[chosen], "size": size[chosen]}


def _features(weights: Arrays, situation: Situation) -> Floats:
    """A constant, the target's own past, then the others. All are bounded, and a missing one is zero."""
    own = (situation.own / weights["unit"]).clip(-_OWN_REACH, _OWN_REACH)
    others = (situation.others[:, weights["chosen"]] - weights["centre"]) / (_OTHER_REACH * weights["size"])
    features = np.concatenate([np.ones((len(own), 1)), own, _OTHER_REACH * np.tanh(others)], axis=1)
    features[np.isnan(features)] = 0.0
    return features
