"""A character: the sheet as written, and every number worked out from it."""
