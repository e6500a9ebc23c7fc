"""Who is in a fight, whose turn it is, attacks and defences."""
