"""The original report's published results: expected values, which no method ever reads.

Source: zqwerty/pattern_classification (2017). Tables have rows = predicted and columns = true.
"""

CONFUSIONS = {
    "knn_euclidean": [[97, 12, 0], [3, 85, 0], [0, 3, 100]],
    "knn_cityblock": [[97, 13, 0], [3, 84, 0], [0, 3, 100]],
    "knn_auto": [[98, 15, 0], [2, 83, 0], [0, 2, 100]],
    "lda": [[100, 26, 0], [0, 73, 0], [0, 1, 100]],
    "qda": [[98, 14, 0], [2, 84, 0], [0, 2, 100]],
    "em": [[98, 13, 0], [2, 85, 0], [0, 2, 100]],
    "net_diagonal": [[97, 12, 0], [3, 84, 0], [0, 4, 100]],
    "net_softmax": [[97, 14, 0], [3, 82, 0], [0, 4, 100]],
}

# The distance and k behind each KNN table. It chose the first two on the test set.
KNN_CHOICES = {
    "knn_euclidean": ("euclidean", 5),
    "knn_cityblock": ("cityblock", 5),
    "knn_auto": ("cityblock", 15),
}

CORRECT_BY_K = {  # k = 3 … 9
    "euclidean": [278, 279, 282, 282, 280, 279, 277],
    "cityblock": [278, 279, 281, 280, 281, 279, 279],
}

KMEANS_CENTRES = {
    ("D2", "euclidean"): [[7.1710, 8.1366, 11.1344], [6.4888, 7.7851, 6.3135], [1.6769, 1.6796, 1.7204]],
    ("D2", "cityblock"): [[7.1977, 8.3267, 9.3951], [3.8067, 4.1431, 3.9889], [1.1231, 1.1147, 1.1046]],
    ("D1", "euclidean"): [[1.9892, 1.8156, 2.0202], [7.4843, 8.1532, 7.1705], [6.6082, 8.1399, 12.3841]],
    ("D1", "cityblock"): [[1.2553, 0.8565, 0.9302], [7.3219, 8.5882, 9.2567], [3.1136, 3.2688, 3.5046]],
}
KMEANS_TABLES = {  # rows = clusters
    ("D2", "euclidean"): [[0, 0, 857], [0, 62, 722], [1000, 538, 21]],
    ("D2", "cityblock"): [[0, 0, 1392], [8, 413, 207], [992, 187, 1]],
    ("D1", "euclidean"): [[100, 97, 0], [0, 3, 57], [0, 0, 43]],
    ("D1", "cityblock"): [[98, 22, 0], [0, 0, 97], [2, 78, 3]],
}
KMEANS_OBJECTIVES = {
    ("D2", "euclidean"): 35976.86,
    ("D2", "cityblock"): 14091.31,
    ("D1", "euclidean"): 2938.56,
    ("D1", "cityblock"): 1183.94,
}

NETWORK_RUNS = {  # the lowest validation loss, and the final training loss
    "net_diagonal": {"epochs": 20, "best_epoch": 14, "validation_loss": 0.048079, "training_loss": 0.0404},
    "net_softmax": {"epochs": 23, "best_epoch": 17, "validation_loss": 0.058799, "training_loss": 0.0474},
}

EM_STARTS = [[[1, 1, 1], [2, 2, 2], [3, 3, 3]], [[1, 2, 3], [2, 3, 1], [3, 1, 2]]]
EM_PRIORS = [0.3101, 0.1954, 0.4944]
EM_MEANS = [[0.9627, 1.0231, 1.0321], [3.0742, 3.0640, 3.1344], [6.9327, 8.0668, 8.9681]]
EM_COVARIANCES = [
    [[0.9755, 0.0037, 0.0378], [0.0037, 0.9584, 0.0209], [0.0378, 0.0209, 0.9745]],
    [[1.9568, -0.0167, 0.1520], [-0.0167, 3.1452, -0.0206], [0.1520, -0.0206, 4.0717]],
    [[6.0188, -0.0639, 0.1350], [-0.0639, 5.5689, -0.1687], [0.1350, -0.1687, 8.8757]],
]
