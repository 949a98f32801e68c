# Sheet B, simple rules: three equally likely classes with the covariance 0.8 I.
# After example 1.4.3 of Theodoridis and Pikrakis. The Bayes error rate is 0.0624.
#
#     patclass report --config examples/simple_rules.yaml [--language zh]

classes:
  - {name: A, mean: [0, 0, 0], variances: [0.8, 0.8, 0.8]}
  - {name: B, mean: [1, 2, 2], variances: [0.8, 0.8, 0.8]}
  - {name: C, mean: [3, 3, 4], variances: [0.8, 0.8, 0.8]}
train_sizes: [334, 333, 333]
test_sizes: [334, 333, 333]

# With equal priors, lda is the minimum Mahalanobis distance rule.
methods: [bayes, nearest_mean, lda, naive_bayes]
priors: equal
