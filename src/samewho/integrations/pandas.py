"""A corpus as DataFrames."""

from dataclasses import astuple, fields
from typing import NamedTuple

import pandas as pd

from samewho.core.findings import Quotation
from samewho.corpus.corpus import Corpus
from samewho.corpus.exporting import table_of


class Frames(NamedTuple):
    entities: pd.DataFrame
    mentions: pd.DataFrame
    quotations: pd.DataFrame


def frames(corpus: Corpus) -> Frames:
    """The first two have the columns of the exported tables. `entity` and `speaker` hold the entities' ids."""

    def frame(table: str) -> pd.DataFrame:
        columns, rows = table_of(corpus._store, table)
        whole = {name: "Int64" for name, kind in columns.items() if kind is int}
        return pd.DataFrame(list(rows), columns=list(columns)).astype(whole)

    with corpus._store.snapshot():
        said = pd.DataFrame(list(map(astuple, corpus.quotes())), columns=[each.name for each in fields(Quotation)])
        return Frames(frame("entities"), frame("mentions"), said.astype({"page": "Int64"}))
