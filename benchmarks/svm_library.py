"""LIBSVM, through scikit-learn, beside our solver of SVMs: `svm_library.py DATA`.

Times are CPU seconds on one thread. The difference is the largest between the two solvers'
decision values on the test sequences.
"""

import sys
import time
from pathlib import Path

import numpy as np
from forest_library import joined, measured
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from crescout.features.feature_set import FeatureSet
from crescout.learners.svm import fit_svm

CASES = [("nfe2", "spectrum:2"), ("enhancer", "spectrum:3"), ("enhancer", "spectrum:5")]
KERNELS = {"quadratic": {"kernel": "poly", "degree": 2}, "rbf": {"kernel": "rbf"}}


def main(data: Path) -> None:
    print("| Task | Features | Examples | Kernel | LIBSVM, s | crescout, s | Difference |")
    print("|---|---|---|---|---|---|---|")
    for task, space in CASES:
        features = FeatureSet([space], [])
        positives, negatives = measured(features, data / "tasks" / task, "train")
        columns, labels = joined(positives, negatives)
        tests, _ = joined(*measured(features, data / "tasks" / task, "test"))
        scaler = MinMaxScaler((-1, 1)).fit(columns.T)
        copies = np.ones(len(features))
        for kernel, options in KERNELS.items():
            fit_svm(positives[:, :5], negatives[:, :5], kernel, 1.0, copies)  # loads the kernels
            start = time.process_time()
            library = SVC(gamma="auto", **options).fit(scaler.transform(columns.T), labels)
            between = time.process_time()
            ours = fit_svm(positives, negatives, kernel, 1.0, copies)
            end = time.process_time()
            difference = ours.decide(tests) - library.decision_function(scaler.transform(tests.T))
            print(
                f"| {task} | {space} ({len(features)}) | {len(labels):,} | {kernel} "
                f"| {between - start:.3f} | {end - between:.3f} | {np.abs(difference).max():.4f} |"
            )


if __name__ == "__main__":
    with threadpool_limits(1):
        main(Path(sys.argv[1]))
