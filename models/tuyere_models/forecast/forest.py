"""Extremely randomised trees, grown by scikit-learn and served from plain arrays."""

import numpy as np

from tuyere_models.compiled import compiled
from tuyere_plant.arrays import Arrays, Floats, Ints

_TREES = 40
_SMALLEST_LEAF = 10
_MOST_LEAVES = 500
_SHARE_TRIED = 0.3
_LEFT, _RIGHT, _FEATURE = range(3)


def fit_forest(features: Floats, wanted: Floats, weights: Floats) -> Arrays:
    """`wanted` is (rows, outputs). Trees are padded to one size."""
    from sklearn.ensemble import ExtraTreesRegressor

    leaf = max(_SMALLEST_LEAF, len(features) // _MOST_LEAVES)
    forest = ExtraTreesRegressor(_TREES, min_samples_leaf=leaf, max_features=_SHARE_TRIED, random_state=0)
    trees = [tree.tree_ for tree in forest.fit(features, wanted, weights).estimators_]
    shape = (_TREES, max(tree.node_count for tree in trees))
    links, splits = np.full((*shape, 3), -1, np.int16), np.zeros(shape, np.float32)
    values = np.zeros((*shape, wanted.shape[1]), np.float32)
    for index, tree in enumerate(trees):
        nodes = (index, slice(tree.node_count))
        links[nodes] = np.column_stack([tree.children_left, tree.children_right, tree.feature])
        splits[nodes], values[nodes] = tree.threshold, tree.value[:, :, 0]
    return {"forest.links": links, "forest.splits": splits, "forest.values": values}


def predict_forest(weights: Arrays, features: Floats, sources: Ints, effects: Floats) -> Floats:
    """The outputs, (rows, outputs).

    What each split on the way adds to the first outputs is credited in `effects`, (rows, those outputs, sources), to
    the source of the feature that it tests.
    """
    values = weights["forest.values"]
    outputs = np.zeros((len(features), values.shape[2]))
    _descend(weights["forest.links"], weights["forest.splits"], values, features, sources, outputs, effects)
    return outputs


@compiled
def _descend(
    links: Ints, splits: Floats, values: Floats, features: Floats, sources: Ints, outputs: Floats, effects: Floats
) -> None:
    share = 1 / len(links)
    for row in range(len(features)):
        for tree in range(len(links)):
            node = 0
            while links[tree, node, _LEFT] >= 0:
                feature = links[tree, node, _FEATURE]
                child = links[tree, node, _LEFT if features[row, feature] <= splits[tree, node] else _RIGHT]
                for output in range(effects.shape[1]):
                    gain = values[tree, child, output] - values[tree, node, output]
                    effects[row, output, sources[feature]] += share * gain
                node = child
            for output in range(outputs.shape[1]):
                outputs[row, output] += share * values[tree, node, output]
