"""The command language: each verb reads its words and calls a procedure of play."""
