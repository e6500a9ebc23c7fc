"""A character as played, written as a GCS sheet, and read again when it comes back."""
