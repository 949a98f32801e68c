# Sheet C, linear classifiers: two classes with identity covariance, far apart and then overlapping.
#
#     patclass report --config examples/linear_classifiers.yaml [--language zh]

# The main run and the size and learning-rate studies use the overlapping classes.
classes: &overlapping
  - {name: A, mean: [1, 0], variances: [1, 1]}
  - {name: B, mean: [0, 1], variances: [1, 1]}
train_sizes: [200, 200]
test_sizes: [200, 200]

methods: [perceptron, pocket, least_squares, fisher]

# Each key is varied on its own, with the settings above for the others.
sweep:
  classes:  # draws the boundaries and the loss curves of both problems
    - - {name: A, mean: [-5, 0], variances: [1, 1]}
      - {name: B, mean: [0, 5], variances: [1, 1]}
    - *overlapping
  train_sizes: [[10, 10], [50, 50], [200, 200], [1000, 1000]]
  learning_rate: [0.01, 0.1, 1]  # of every chosen method that has one
