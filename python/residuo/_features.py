"""The built-in features."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from . import _native
from ._help import with_options
from ._results import Report

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .options import FeatureOptions


@with_options("FeatureOptions")
def features(symbols: str | Iterable[str] = (), **options: Unpack[FeatureOptions]) -> Report:
    """The features of IPA symbols, or of the whole chart: `features("bʲ")["bʲ"]["voice"]`."""
    listed = [symbols] if isinstance(symbols, str) else list(symbols)
    return Report(*_native.features(listed, options))
