# Settings for the patclass command and the notebooks. The values below are the defaults: the original
# assignment. An option such as --seed 7 overrides this file. A key left empty takes its default.
# A key with a # in front is an example: remove the # to use it.

# The version of this project's layout.
format: 2

# ---- Drawn data ----

# One Gaussian a class, in any dimension. In place of variances, a class can have a full matrix:
#   covariance: [[2, 1, 0], [1, 3, 0], [0, 0, 4]]
classes:
  - {name: A, mean: [1, 1, 1], variances: [1, 1, 1]}
  - {name: B, mean: [3, 3, 3], variances: [2, 3, 4]}
  - {name: C, mean: [7, 8, 9], variances: [6, 6, 9]}
# The number of training samples of each class (D2).
train_sizes: [1000, 600, 1600]
# The number of test samples of each class (D1).
test_sizes: [100, 100, 100]

# ---- Your own data, in place of drawn data ----

# The data file or directory. A relative path starts from this file's directory.
data:
# A separate test set. Without it or split, a share of the data is held out.
test_data:
# The column that holds the class.
label:
# A column that says which rows are for training and which for testing.
split:
# The share of the rows to hold out for testing, between 0 and 1.
test_share: 0.3

# ---- Features ----

# The features to classify by, such as [length, width], [3-32], or [x1, x2] of drawn data.
features:
# standard scales each feature to mean 0 and variance 1 on the training set; none keeps the units;
# auto standardises your own features if their scales differ widely.
scaling: auto
# The number of principal components to keep, fitted on the training set.
#pca: 2

# ---- Methods and decisions ----

# Fixes every random choice. Seed 0 draws the original's data.
seed: 0
# The methods to run, in place of the default and the custom ones.
#methods: [lda, qda, svm]
# Classifiers with fit and predict, from a library or from a module beside this file.
#custom_methods:
#  svm_rbf: {title: RBF SVM, estimator: sklearn.svm.SVC, parameters: {C: 10}}
#  mine: {estimator: my_models.NearestMedian}
# Overrides of any method's parameters.
#method_parameters:
#  parzen: {bandwidth: 0.5}
# The class priors: training for the training set's shares, equal, or probabilities such as
# [0.5, 0.3, 0.2] or {A: 0.5, B: 0.3, C: 0.2}.
priors: training
# A loss matrix for the minimum-risk rule. Rows are the predicted class, and columns the true class.
#loss: [[0, 6, 1], [1, 0, 1], [1, 1, 0]]
# The smallest and the largest k for k-nearest neighbours.
k_range: [3, 9]
# The number of hidden units in each network.
hidden: 10

# ---- Evaluation ----

# Cross-validation on the training set: loo for leave-one-out, or a number of folds.
#cv: 10
# The number of repeats of the experiment in the comparison. Empty chooses it by the size of the data.
repeats:
# Values to try for a setting or for a method's parameter. Each key is swept on its own.
#sweep:
#  hidden: [2, 5, 10, 20]
#  parzen.bandwidth: [0.1, 0.5, 2]

# ---- The report ----

# en for English or zh for Simplified Chinese. The lessons' figures and printed text follow it too.
language: en
# The report's title. Empty gives the standard one.
title:
# Your name. Put any text that holds a # or a colon in quotes.
author:
# Printed beside your name.
student_number:
# Printed as you type it. Empty gives the day of the build.
date:
# Sections to leave out, such as [original, source]. The sections are:
#   abstract, contents, introduction, sampling, knn, discriminants, clustering, networks, methods,
#   measures, comparison, sweeps, original, summary, references, appendix, source
omit: []
