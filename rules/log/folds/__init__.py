"""What each kind of event does to the state, by topic. `rules.log.fold` joins them up."""
