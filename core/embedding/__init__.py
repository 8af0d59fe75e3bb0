"""Spectral embeddings: what one wastes and loses, and coordinates that waste less."""

from .auditing import Audit, audit
from .remedies import Embedding, Remedy, embed
from .waste import Taker, Waste

__all__ = ["Audit", "Embedding", "Remedy", "Taker", "Waste", "audit", "embed"]
