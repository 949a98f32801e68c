"""The method registry, scores, the Bayes accuracy and repeated studies."""
