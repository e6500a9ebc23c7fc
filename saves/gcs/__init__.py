"""Characters from GCS (GURPS Character Sheet), formats 2 to 5, as Hashmark sheets."""
