# Sheet A, priors and risk: tell two classes apart by body measurements.
#
#     patclass report --config examples/priors_and_risk.yaml [--language zh]
#
# To use a table of your own, replace `classes` and the sizes by `data` and `label`,
# and name its columns in the `features` sweep.

# Invented height (cm), weight (kg) and foot length (cm), which are x1, x2 and x3.
classes:
  - name: F
    mean: [163, 56, 23.5]
    covariance: [[32, 18, 3.5], [18, 45, 3], [3.5, 3, 1.2]]
  - name: M
    mean: [174, 67, 25.8]
    covariance: [[38, 28, 4.5], [28, 80, 4.5], [4.5, 4.5, 1.5]]
train_sizes: [150, 150]
test_sizes: [250, 250]
scaling: standard  # the units differ, and Parzen windows have one bandwidth for all features
repeats: 10

# Gaussian densities with uncorrelated features, and Parzen densities.
methods: [naive_bayes, parzen]
priors: [0.5, 0.5]

# Rows are predicted classes and columns are true classes. This is the zero-one loss,
# under which the risk is the error rate.
loss: [[0, 1], [1, 0]]

# Each key is varied on its own, with the settings above for the others.
sweep:
  features: [[x1], [x1, x2]]
  priors: [[0.5, 0.5], [0.75, 0.25], [0.9, 0.1]]
  loss:
    - [[0, 1], [1, 0]]
    - [[0, 6], [1, 0]]  # predicting F for an M costs 6; the reverse costs 1
  pca: [1, 2, 3]  # draws the ROC curves for each number of components
