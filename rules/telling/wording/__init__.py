"""The words for each kind of event, by topic. `rules.telling.narration` joins them up."""
