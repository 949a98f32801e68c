"""Give each student a variant of the assignment, and mark the predictions."""
