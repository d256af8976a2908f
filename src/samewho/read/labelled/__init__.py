"""Readers of corpora labelled with coreference chains."""

from samewho.read.labelled.files import read_labelled
from samewho.read.labelled.gap import read_gap
from samewho.read.labelled.litbank import read_litbank

__all__ = ["read_gap", "read_labelled", "read_litbank"]
