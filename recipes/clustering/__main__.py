"""Fits the weights that cluster summaries across documents, and replaces `entities/weights.json`.

python -m recipes.clustering DATA CACHE

`benchmarks/entities.py` gives their cross-validated figures from the same CACHE.
"""

import json
from importlib.resources import files
from pathlib import Path

from threadpoolctl import threadpool_limits

from recipes.clustering.fitting import fit_weights
from recipes.clustering.problems import data_from_command_line
from samewho.entities.calibration import shipped_weights

if __name__ == "__main__":
    with threadpool_limits(1):
        weights = fit_weights(list(data_from_command_line(__doc__).shares().values()))
    path = Path(str(files("samewho.entities") / "weights.json"))
    path.write_text(json.dumps({**shipped_weights(), **weights}, indent=2) + "\n", encoding="utf-8", newline="\n")
    print(f"Wrote {path}")
