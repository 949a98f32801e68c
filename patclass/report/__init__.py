"""Run the notebooks, fill in the report text, and render it."""
