"""scikit-learn's random forest beside ours, for `--learner forest`: `forest_library.py DATA`.

Times are CPU seconds on one thread. Both forests are scored by our flat predictor.
"""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import average_precision_score

from crescout import Workers, load_examples, load_motifs
from crescout.features.feature_set import FeatureSet
from crescout.learners.forest import LEAF, Forest
from crescout.learners.forest_fit import fit_forest

TREES = 500
CASES = [("boundary", "spectrum:4", []), ("pre", "nOcc", ["M2019"])]
TIME_IMPORT = """
import time, crescout.learners.forest_fit
start = time.process_time()
import sklearn.ensemble
print(time.process_time() - start)
"""


def flattened(classifier: RandomForestClassifier) -> Forest:
    """Return the classifier's trees with their nodes listed level by level."""
    sizes, features, values = [], [], []
    for tree in (estimator.tree_ for estimator in classifier.estimators_):
        children = np.column_stack([tree.children_left, tree.children_right])
        levels = [np.array([0])]
        while len(levels[-1]):
            below = children[levels[-1]].ravel()
            levels.append(below[below >= 0])
        order = np.concatenate(levels)
        is_leaf = tree.children_left < 0
        sizes.append(len(order))
        features.append(np.where(is_leaf, LEAF, tree.feature)[order])
        values.append(np.where(is_leaf, tree.value[:, 0, 1] - 0.5, tree.threshold)[order])
    return Forest(
        sizes=np.array(sizes),
        features=np.concatenate(features, dtype=np.int32),
        values=np.concatenate(values, dtype=np.float32),
        gains=classifier.feature_importances_,
    )


def joined(positives: np.ndarray, negatives: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return all the examples as columns, and their labels."""
    columns = np.hstack([positives, negatives])
    return columns, np.arange(columns.shape[1]) < positives.shape[1]


def fit_library(positives: np.ndarray, negatives: np.ndarray, n_trees: int) -> Forest:
    columns, labels = joined(positives, negatives)
    classifier = RandomForestClassifier(n_trees, min_samples_split=11, random_state=0)
    return flattened(classifier.fit(columns.T, labels))


def fit_ours(positives: np.ndarray, negatives: np.ndarray, n_trees: int) -> Forest:
    return fit_forest(positives, negatives, n_trees, np.random.default_rng(0), Workers(1))


def measured(features: FeatureSet, task: Path, part: str) -> list[np.ndarray]:
    """Return the features of a task's positives and of its negatives."""
    classes = (load_examples(task / f"{part}.{name}.fa.gz", None) for name in ("pos", "neg"))
    return [features.of_sequences(examples.sequences, Workers(1)) for examples in classes]


def main(data: Path) -> None:
    seconds = float(subprocess.check_output([sys.executable, "-c", TIME_IMPORT]))
    print(f"Importing scikit-learn's forest: {seconds:.2f} s\n")
    print("| Task | Features | Examples | Forest | Fit, s | Average precision |")
    print("|---|---|---|---|---|---|")
    for task, space, motifs in CASES:
        features = FeatureSet([space], load_motifs(*motifs))
        positives, negatives = measured(features, data / "tasks" / task, "train")
        tests, labels = joined(*measured(features, data / "tasks" / task, "test"))
        case = f"{task} | {space} ({len(features)}) | {positives.shape[1] + negatives.shape[1]:,}"
        for name, fit in (("scikit-learn", fit_library), ("crescout", fit_ours)):
            fit(positives, negatives, n_trees=1)  # loads the compiled kernels
            start = time.process_time()
            forest = fit(positives, negatives, n_trees=TREES)
            seconds = time.process_time() - start
            precision = average_precision_score(labels, forest.decide(tests))
            print(f"| {case} | {name} | {seconds:.2f} | {precision:.3f} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
