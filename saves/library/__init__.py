"""GCS's lists of traits, skills, spells and equipment, kept as they came in `library/`."""
