"""The members fitted to history: a robust linear model, trees on what it leaves, and for lab targets SERCAM."""

from dataclasses import dataclass

import numpy as np

from tuyere_models.forecast.forest import fit_forest, predict_forest
from tuyere_models.forecast.lab import network_columns
from tuyere_models.forecast.linear import fit_linear
from tuyere_models.forecast.target import Situation, Target
from tuyere_models.networks import sercam
from tuyere_models.networks.design import Design, Inputs
from tuyere_plant.arrays import Arrays, Floats
from tuyere_plant.furnace import Furnace

NETWORK = Design(encoder=(16,), dense=(32, 16), mixture=(32,), learning_rate=3e-3, max_steps=600)
_HALF_LIFE_HOURS = 2000.0
"""Of an example's weight."""
_OTHER_REACH, _OWN_REACH, _SPREAD_REACH = 5.0, 25.0, 10.0
_SPREAD_WEIGHT = 0.7
"""How much the size of the error counts, beside its direction, when the trees choose a split."""
_LEVERAGE = 3.0
"""Hours wilder than this count for less, so that one episode cannot set a slope."""
_FOLLOWING = 0.5
"""The power of the volatility by which departures are scaled, so that calm and wild weeks teach alike."""
_MOST_OTHERS = 200
_COPIES = 3
_GUR_SIGNALS = ("gur", "top_gas_co", "top_gas_co2")


@dataclass(frozen=True)
class _Loss:
    """Reaches are in usual departures: the error beyond which the linear model and the trees stop listening harder."""

    reach: float
    tree_reach: float
    own_penalty: float
    other_penalty: float


_ABSOLUTE = _Loss(0.6, 1.0, 80.0, 1200.0)
"""For GUR, which is judged by absolute error and so estimated by its median."""
_SQUARED = _Loss(5.0, 6.0, 200.0, 3000.0)


@dataclass(frozen=True)
class Members:
    """Departures from the level, (hours, horizons), in the target's unit."""

    linear: Floats
    trees: Floats
    """What the trees add to `linear`."""
    network: Floats
    """What SERCAM says instead of their sum; zero without it."""
    spread: Floats
    """The absolute error that the trees expect."""
    effects: Floats
    """(hours, horizons, sources) Each source's part in `linear` plus `trees`."""


class Fitted:
    """Fits and runs one target's members. The weights are the model's, so that they can be swapped."""

    def __init__(self, furnace: Furnace, target: Target, inputs: list[str]) -> None:
        self._furnace, self._target = furnace, target
        self.sources = list(dict.fromkeys([target.label, *inputs]))
        positions = {name: index for index, name in enumerate(self.sources)}
        self._source_of = np.array([positions[name] for name in inputs])
        self._groups = network_columns(furnace)

    def fit(self, situation: Situation, departures: Floats, network: bool = True) -> Arrays:
        """Rows are in time order, and each has an outcome at every horizon."""
        loss = _SQUARED if self._target.tag else _ABSOLUTE
        usual = max(float(_usual_size(departures[:, :1])[0]), self._target.noise / 10, 1e-12)
        volatility = max(float(np.median(np.nan_to_num(situation.volatility))), usual / 10)
        weights = {"unit": np.array([usual, volatility])}
        wanted = departures / _unit(weights, situation)
        weights |= _standardisation(situation.others, wanted[:, 0])
        features, own = _features(weights, situation), situation.own.shape[1] + 1
        trust = 0.5 ** (np.arange(len(wanted))[::-1] / max(_HALF_LIFE_HOURS, len(wanted) / 3))
        trust /= np.maximum(np.sqrt((features[:, :own] ** 2).mean(axis=1)) / _LEVERAGE, 1)
        trust /= trust.mean()
        penalties = np.where(np.arange(features.shape[1]) < own, loss.own_penalty, loss.other_penalty)
        weights["slopes"] = fit_linear(features, wanted, trust, penalties, loss.reach, own)
        linear = features @ weights["slopes"].T
        left = wanted - linear
        sizes = _SPREAD_WEIGHT * np.abs(left).clip(max=_SPREAD_REACH)
        errors = np.column_stack([left.clip(-loss.tree_reach, loss.tree_reach), sizes])
        weights |= fit_forest(_for_trees(features, linear, own), errors, trust)
        if self._target.tag and network:
            inputs = self._network_inputs(situation)
            weights |= sercam.fit_sercam(inputs, wanted[:, 0].clip(-_OWN_REACH, _OWN_REACH), NETWORK)
        return weights

    def predict(self, weights: Arrays, situation: Situation) -> Members:
        unit, slopes, horizons = _unit(weights, situation), weights["slopes"], self._target.horizons
        features = _features(weights, situation)
        own, width = situation.own.shape[1] + 1, features.shape[1]
        sources = np.zeros(width + horizons + 2 * _COPIES, np.int64)
        sources[own:width] = self._source_of[weights["chosen"]]
        effects = (features[:, None] * slopes) @ (sources[:width, None] == np.arange(len(self.sources)))
        linear = effects.sum(axis=2)
        outputs = predict_forest(weights, _for_trees(features, linear, own), sources, effects)
        trees, network = outputs[:, :horizons], np.zeros(linear.shape)
        if "pca.sd" in weights:
            inputs = self._network_inputs(situation)
            draws = sercam.sample(weights, inputs.operations, inputs.materials).target
            network = draws.mean(axis=1, keepdims=True) - linear - trees
        spread = outputs[:, horizons:] / _SPREAD_WEIGHT
        return Members(unit * linear, unit * trees, unit * network, unit * spread, unit[..., None] * effects)

    def influence(self, weights: Arrays, situation: Situation) -> Floats:
        """Each tag's share of all that moves the members. GUR's share goes to the tags that it is known from."""
        sizes = np.abs(self.predict(weights, situation).effects).mean(axis=(0, 1))
        shares = dict(zip(self.sources, sizes / max(sizes.sum(), 1e-300), strict=True))
        gases = [tag.name for signal in _GUR_SIGNALS if (tag := self._furnace.tag_for(signal))]
        of_gur = shares.pop("GUR")
        shares |= {name: shares.get(name, 0.0) + of_gur / len(gases) for name in gases}
        return np.array([shares.get(tag.name, 0.0) for tag in self._furnace.tags])

    def _network_inputs(self, situation: Situation) -> Inputs:
        """Departures again. The latest assays join the material grades, as things known beforehand."""
        operations, analyses, detections = (situation.others.take(group, axis=1) for group in self._groups)
        return Inputs(operations, np.concatenate([analyses, situation.own[:, :4]], axis=1), detections)


def _usual_size(values: Floats) -> Floats:
    """Each column's mean absolute value, with its largest 2 % capped. NaN counts as zero."""
    sizes = np.where(np.isnan(values), 0.0, np.abs(values))
    capped = np.minimum(sizes, np.quantile(sizes, 0.98, axis=0)).mean(axis=0)
    usual: Floats = np.where(capped > 1e-9, capped, sizes.mean(axis=0))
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


def _unit(weights: Arrays, situation: Situation) -> Floats:
    """(hours, 1) The size of a usual departure."""
    usual, volatility = weights["unit"]
    ratio = np.where(np.isnan(situation.volatility), 1.0, situation.volatility / volatility)
    unit: Floats = usual * ratio.clip(0.25, 9)[:, None] ** _FOLLOWING
    return unit


def _features(weights: Arrays, situation: Situation) -> Floats:
    """A constant, the target's own past, then the others. All are bounded, and a missing one is zero."""
    own = (situation.own / _unit(weights, situation)).clip(-_OWN_REACH, _OWN_REACH)
    others = (situation.others[:, weights["chosen"]] - weights["centre"]) / (_OTHER_REACH * weights["size"])
    features = np.concatenate([np.ones((len(own), 1)), own, _OTHER_REACH * np.tanh(others)], axis=1)
    features[np.isnan(features)] = 0.0
    return features


def _for_trees(features: Floats, linear: Floats, own: int) -> Floats:
    """Adds the linear forecast, and how unsettled the target and the rest are: often, so that splits try them."""
    sizes = np.abs(features)
    unrest = [sizes[:, :own].sum(axis=1, keepdims=True), sizes[:, own:].sum(axis=1, keepdims=True)]
    return np.concatenate([features, linear, *unrest * _COPIES], axis=1)
