"""Fits the linker's weights: `python -m recipes.knowledge DATA INDEX CACHE`.

INDEX is built from DATA/kb/entities.jsonl.gz. CACHE keeps the analysed gold sets, as for `recipes.clustering`.
"""

import json
import sys
from importlib.resources import files
from pathlib import Path

from recipes.knowledge.fitting import TRAINING_SETS, fit_weights
from recipes.knowledge.gold import gold_documents
from samewho.knowledge.gazetteer import open_gazetteer
from samewho.knowledge.index import Index


def main(data: Path, index: Path, cache: Path) -> None:
    documents = [document for name in TRAINING_SETS for document in gold_documents(data, cache, name)]
    weights = fit_weights(documents, Index(index), open_gazetteer())
    path = Path(str(files("samewho.knowledge") / "weights.json"))
    path.write_text(json.dumps({"format": 1, "weights": weights}, indent=1) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
