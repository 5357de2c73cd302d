"""What history says about each control's effect, and how far that can be trusted.

Operators react to the furnace, so a plain regression mistakes their reasons for their effects. Moves and outcomes are
first cleared of what the circumstances explain. Two checks remain: whether effects fitted on the past foretell later
outcomes, and whether outcomes go with moves made only afterwards, which shows a cause that nothing measures.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tuyere_models.advice.episodes import WINDOW, Episodes
from tuyere_models.networks.scaling import fit_scale, standardise
from tuyere_plant.arrays import Floats

Z90 = 1.645
_CORRELATED_HOURS = 72
_FOLDS = 6
_EMBARGO = 3 * WINDOW  # episodes this close share hours
_RIDGE = 0.01
_MISSPECIFICATION = 0.15  # relative error allowed for unknown delays and curvature


@dataclass(frozen=True)
class Evidence:
    effect: Floats
    """The change of the objective for one standard unit of each free control."""
    covariance: Floats
    placebo: Floats
    """The apparent effect of later moves, which is zero unless a hidden cause drives both."""
    placebo_covariance: Floats
    forward: Floats
    """(2,) On episodes after those fitted: the share of the foretold change that came true, and its standard error."""

    def margin(self, move: Floats) -> float:
        """Half the width of the 90 % interval of a move's effect."""
        sampling = move @ self.covariance @ move
        hidden = max(0.0, (move @ self.placebo) ** 2 - move @ self.placebo_covariance @ move)
        return Z90 * float(np.sqrt(sampling + hidden + (_MISSPECIFICATION * move @ self.effect) ** 2))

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
    effect, covariance, unexplained = _partial(moves, context, outcome)
    placebo, placebo_covariance, _ = _partial(later, np.hstack([context, moves]), outcome)
    return Evidence(effect, covariance, placebo, placebo_covariance, _forward(moves, context, outcome)), unexplained


def _partial(causes: Floats, context: Floats, outcome: Floats) -> tuple[Floats, Floats, Floats]:
    """The coefficients of `causes` given `context`, their covariance, and the residuals."""
    both = np.column_stack([causes, outcome])
    cleared = both - context @ (_inverse(context, _RIDGE / 10) @ context.T @ both)
    causes, outcome = cleared[:, :-1], cleared[:, -1]
    inverse = _inverse(causes, _RIDGE)
    effect = inverse @ causes.T @ outcome
    residual = outcome - causes @ effect
    independent = len(outcome) / WINDOW * 2
    overfit = independent / max(independent - context.shape[1] - causes.shape[1], 1)
    return effect, overfit * inverse @ _long_run(causes * residual[:, None]) @ inverse, residual


def _forward(moves: Floats, context: Floats, outcome: Floats) -> Floats:
    """Fits on each stretch's past, and regresses what then happened on what the moves were foretold to do."""
    foretold = np.zeros(len(outcome))
    edges = np.linspace(0, len(outcome), _FOLDS + 1).astype(int)
    for start, stop in pairwise(edges[1:]):
        past = slice(start - _EMBARGO)
        foretold[start:stop] = moves[start:stop] @ _partial(moves[past], context[past], outcome[past])[0]
    unseen = slice(edges[1], None)
    share, variance, _ = _partial(foretold[unseen, None], context[unseen], outcome[unseen])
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
