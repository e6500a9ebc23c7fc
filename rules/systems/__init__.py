"""Skill systems. A ruleset names a module here, and that module's `System` prices the skills."""

from functools import cache
from importlib import import_module

from rules.systems.system import SkillSystem


@cache
def system_named(name: str) -> type[SkillSystem]:
    system: type[SkillSystem] = import_module(f"rules.systems.{name.replace('-', '_')}").System
    return system
