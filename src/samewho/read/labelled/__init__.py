"""Readers of corpora labelled with coreference chains."""

from samewho.read.labelled.files import read_labelled

__all__ = ["read_labelled"]
