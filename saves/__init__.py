"""Everything on disk: the campaign folder, its sheets and its log.

Only the names in `__all__` are promised to programs; docs/scripts.md describes them.
"""

from saves.campaign import Campaign, Receipt
from saves.folder import create

__all__ = ["Campaign", "Receipt", "create"]
