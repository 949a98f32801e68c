"""The tools around the lessons: the command line, projects, reports, exercises and classes."""
