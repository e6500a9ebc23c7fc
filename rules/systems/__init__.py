"""Skill systems. A ruleset names a module here, and that module's `System` prices the skills."""
