"""Trains one language's encoder for a stage, on one core, and replaces its file in `language/data/`.

python -m recipes.encoder DATA WORK LANG --until SUBWORDS [--from-base] [--average]

A stage goes on from the checkpoint in WORK, or else from the encoder that ships. Repeat an interrupted command to
resume it. The chain models read the encoder's vectors, so run `recipes.chains` afterwards.
"""

import argparse
from pathlib import Path

from recipes.encoder import export, train
from recipes.encoder.shipping import ship
from samewho.core import LANGUAGES
from samewho.language.encoder import FOLDER

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/, lexicons/, kb/ and bulk/")
    parser.add_argument("work", type=Path, help="the folder of the checkpoints")
    parser.add_argument("lang", choices=LANGUAGES)
    parser.add_argument("--until", type=int, required=True, help="subwords read in all when the stage ends")
    parser.add_argument("--from-base", action="store_true", help="with no checkpoint, start from the pretrained model")
    parser.add_argument("--average", action="store_true", help="ship the mean of the result and the shipped encoder")
    options = parser.parse_args()
    train.prepare(options.work)
    path = options.work / f"{options.lang}.safetensors"
    if not (path.exists() or options.from_base):
        train.save(path, *export.restore(FOLDER / f"{options.lang}.onnx"))
    train.train(options.lang, options.data, path, options.until)
    ship(options.lang, options.data, path, average=options.average)
