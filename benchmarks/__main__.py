"""python -m benchmarks [SECTION...] prints a Markdown table. The slow sections run only when named."""

import os
import sys
from importlib import import_module

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"  # the fastest for every peer too

SPEED = ["reading", "features", "learners", "online", "workflow", "use", "upkeep"]
SCORES = ["accuracy", "efforts", "few_rows", "label_scores", "many_classes", "operating_points", "model_life"]
SECTIONS = [*SPEED, *SCORES, "encoders", "release", "scale", "several_labels", "sizes"]

if not os.environ.get("TEXTSWEEP_DATA") or set(sys.argv[1:]) - set(SECTIONS):
    sys.exit(
        f"Set TEXTSWEEP_DATA to the public data (docs/benchmarks.md), and name any of: {', '.join(SECTIONS)}."
    )

columns = None
for section in sys.argv[1:] or SPEED:
    for row in import_module(f"benchmarks.{section}").rows():
        if list(row) != columns:
            columns = list(row)
            print(f"\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
        print(f"| {' | '.join(map(str, row.values()))} |", flush=True)
