"""What a campaign plays by: its ruleset, its settings and its catalogue of skills."""
