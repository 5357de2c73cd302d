"""What history says about each control's effect, and how far that can be trusted.

Operators react to the furnace, so a plain regression mistakes their reasons for their effects. Moves and outcomes are
first cleared of what the circumstances and the hearth's heat explain. Three checks remain: whether effects fitted on
the past foretell later outcomes; whether outcomes go with moves made only afterwards, which shows a cause that nothing
measures; and how much bias the heat could still leave, since assays show it only roughly.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tuyere_models.advice.episodes import WINDOW, Episodes
from tuyere_models.networks.scaling import fit_scale, standardise
from tuyere_plant.arrays import Floats

_Z90 = 1.645
_CORRELATED_HOURS = 72
_FOLDS = 6
_LEAST_EPISODES = 28 * 24  # with fewer, a standard error is itself too uncertain to test against
_EMBARGO = 3 * WINDOW  # episodes this close share hours
_RIDGE = 0.01
_REACTION = 0.6  # the correlation allowed between a move and the heat that may have prompted it
_BEND = 0.5  # a slope may change by this share for each standard deviation, as it does near an optimum
_MISSPECIFICATION = 0.2  # relative error allowed in each effect for unknown delays and interactions


@dataclass(frozen=True)
class Evidence:
    effect: Floats
    """(2 x free controls,) The objective's slope against each at its usual setting, then the change in that slope
    for each standard deviation from there."""
    covariance: Floats
    usual: Floats
    """(2, free controls) The mean and standard deviation of the settings."""
    placebo: Floats
    """The apparent effect of later moves, which is zero unless a hidden cause drives both."""
    placebo_covariance: Floats
    confounding: Floats
    """Like a covariance: the bias there would be if operators made part of each move in answer to the hearth's heat."""
    forward: Floats
    """(2,) On episodes after those fitted: the share of the foretold change that came true, and its standard error."""

    def change(self, current: Floats, moves: Floats) -> Floats:
        """Of the objective, for each row of moves from the current settings."""
        return _terms(self.usual, current + moves / 2, moves) @ self.effect

    def margin(self, current: Floats, move: Floats, noise: Floats) -> float:
        """Half the width of the 90 % interval of `change`, given the noise in each control's current value."""
        terms = _terms(self.usual, current + move / 2, move)
        sampling = terms @ self.covariance @ terms
        hidden = max(0.0, float((move @ self.placebo) ** 2 - move @ self.placebo_covariance @ move))
        inexact = self.effect[: len(move)] ** 2 @ ((_MISSPECIFICATION * move) ** 2 + np.where(move != 0, noise, 0) ** 2)
        chance = _Z90 * np.sqrt(sampling + hidden + inexact)
        return float(np.hypot(chance, np.sqrt(abs(move @ self.confounding @ move))))

    @property
    def tested(self) -> bool:
        return bool(np.isfinite(self.forward[1]))

    @property
    def forward_score(self) -> float:
        """In standard errors."""
        return float(self.forward[0] / self.forward[1])


def weigh(episodes: Episodes) -> tuple[Evidence, Floats]:
    """The evidence, and the part of each outcome that neither it nor the circumstances explain."""
    outcome = _tamed(episodes.outcome)
    moves, later = _tamed(episodes.moves), _tamed(episodes.next_moves)
    context = standardise(fit_scale("context", episodes.circumstances), "context", episodes.circumstances)
    context = np.column_stack([np.ones(len(outcome)), context])
    heat = _tamed(episodes.heat)
    confounding = _confounding(moves, heat, context, outcome)
    context = np.hstack([context, heat])
    usual = np.array(list(fit_scale("settings", episodes.settings).values()))
    terms = _terms(usual, episodes.settings, moves)
    effect, covariance = _gently_bent(*_partial(terms, context, outcome))
    unexplained = _cleared(outcome - terms @ effect, context)
    placebo, placebo_covariance = _partial(later, np.hstack([context, moves]), outcome)
    forward = _forward(moves, context, outcome)
    return Evidence(effect, covariance, usual, placebo, placebo_covariance, confounding, forward), unexplained


def _terms(usual: Floats, halfway: Floats, moves: Floats) -> Floats:
    mean, spread = usual
    departure = np.nan_to_num((halfway - mean) / np.where(spread > 0, spread, np.inf))
    return np.concatenate([moves, moves * departure], axis=-1)


def _gently_bent(effect: Floats, covariance: Floats) -> tuple[Floats, Floats]:
    """The posterior under a prior that each slope changes little, since bends take far more data to see than slopes."""
    slopes, bends = np.split(np.arange(len(effect)), 2)
    prior = np.diag(_BEND**2 * (effect[slopes] ** 2 + np.diag(covariance)[slopes]))
    pull = covariance[:, bends] @ np.linalg.pinv(covariance[np.ix_(bends, bends)] + prior)
    return effect - pull @ effect[bends], covariance - pull @ covariance[bends]


def _confounding(moves: Floats, heat: Floats, context: Floats, outcome: Floats) -> Floats:
    """A bound on omitted-variable bias, from how much of the outcome follows the hearth's heat at given moves."""
    given = np.hstack([context, moves])
    if heat.any():
        slope, covariance = _partial(heat, given, outcome)
        heat = _cleared(heat, given)
        explained = max(0.0, np.sum((heat @ slope) ** 2) - np.trace(heat.T @ heat @ covariance))
    else:  # with nothing to show the heat, all that is unexplained might follow it
        explained = np.sum(_cleared(outcome, given) ** 2)
    bound: Floats = _REACTION**2 * explained * _inverse(_cleared(moves, context), _RIDGE)
    return bound


def _cleared(columns: Floats, context: Floats) -> Floats:
    cleared: Floats = columns - context @ (_inverse(context, _RIDGE / 10) @ (context.T @ columns))
    return cleared


def _partial(causes: Floats, context: Floats, outcome: Floats) -> tuple[Floats, Floats]:
    """The coefficients of `causes` given `context`, and their covariance."""
    cleared = _cleared(np.column_stack([causes, outcome]), context)
    causes, outcome = cleared[:, :-1], cleared[:, -1]
    inverse = _inverse(causes, _RIDGE)
    effect = inverse @ causes.T @ outcome
    residual = outcome - causes @ effect
    independent = len(outcome) / WINDOW * 2
    overfit = independent / max(independent - context.shape[1] - causes.shape[1], 1)
    return effect, overfit * inverse @ _long_run(causes * residual[:, None]) @ inverse


def _forward(moves: Floats, context: Floats, outcome: Floats) -> Floats:
    """Fits on each stretch's past, and regresses what then happened on what the moves were foretold to do."""
    if len(outcome) < _LEAST_EPISODES:
        return np.array([0.0, np.inf])
    foretold = np.zeros(len(outcome))
    edges = np.linspace(0, len(outcome), _FOLDS + 1).astype(int)
    for start, stop in pairwise(edges[1:]):
        past = slice(start - _EMBARGO)
        foretold[start:stop] = moves[start:stop] @ _partial(moves[past], context[past], outcome[past])[0]
        foretold[start:stop] *= start / len(outcome)  # a short past foretells mostly noise, so it counts for less
    unseen = slice(edges[1], None)
    share, variance = _partial(foretold[unseen, None], context[unseen], outcome[unseen])
    return np.array([share[0], np.sqrt(variance[0, 0]) or np.inf])


def _inverse(columns: Floats, ridge: float) -> Floats:
    """Of the ridged Gram matrix, with zeros for a column that never varied."""
    gram = columns.T @ columns
    size = np.sqrt(np.diag(gram))
    scale = np.outer(*[np.divide(1, size, out=np.zeros_like(size), where=size > 0)] * 2)
    inverse: Floats = np.linalg.inv(gram * scale + ridge * np.eye(len(gram))) * scale
    return inverse


def _long_run(scores: Floats) -> Floats:
    """Newey and West's covariance of a sum of correlated rows."""
    sums = np.column_stack([np.convolve(column, np.ones(_CORRELATED_HOURS)) for column in scores.T])
    covariance: Floats = sums.T @ sums / _CORRELATED_HOURS
    return covariance


def _tamed(changes: Floats) -> Floats:
    """Unknown changes count as none, and the wildest 1 % as no wilder than the rest."""
    known = np.nan_to_num(changes)
    reach = np.quantile(np.abs(known), 0.99, axis=0)
    tamed: Floats = known.clip(-reach, reach)
    return tamed
