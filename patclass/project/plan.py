"""The changes that an upgrade will make, collected before any file is written."""

from dataclasses import dataclass, field


@dataclass
class UpgradePlan:
    """File names are relative to the project, with forward slashes."""

    writes: dict[str, bytes] = field(default_factory=dict)
    removals: list[str] = field(default_factory=list)
    carried: list[str] = field(default_factory=list)
    not_carried: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
