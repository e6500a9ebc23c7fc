"""Everything on disk: the campaign folder, its sheets and its log."""
