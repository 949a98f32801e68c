"""Find, create and upgrade a user's project."""

lazy from patclass.project.create import init_project
lazy from patclass.project.location import SHIPPED, find_project
lazy from patclass.project.upgrade import upgrade_project
lazy from patclass.project.version import check_project_format

__all__ = ["SHIPPED", "check_project_format", "find_project", "init_project", "upgrade_project"]
