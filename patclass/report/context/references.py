"""The bibliography, numbered in the order of first citation."""

from typing import NamedTuple


class Reference(NamedTuple):
    authors: str
    title: str
    source: str


REFERENCES = {
    "duda": Reference(
        "R. O. Duda, P. E. Hart and D. G. Stork", "Pattern Classification", "2nd edition. Wiley, 2001"
    ),
    "original": Reference(
        "zqwerty",
        "pattern_classification",
        "Course report and MATLAB code. github.com/zqwerty/pattern_classification, 2017",
    ),
    "wilson": Reference(
        "E. B. Wilson",
        "Probable inference, the law of succession, and statistical inference",
        "Journal of the American Statistical Association 22(158): 209–212, 1927",
    ),
    "cover": Reference(
        "T. M. Cover and P. E. Hart",
        "Nearest neighbor pattern classification",
        "IEEE Transactions on Information Theory 13(1): 21–27, 1967",
    ),
    "hastie": Reference(
        "T. Hastie, R. Tibshirani and J. Friedman",
        "The Elements of Statistical Learning",
        "2nd edition. Springer, 2009",
    ),
    "sklearn": Reference(
        "F. Pedregosa et al",
        "Scikit-learn: machine learning in Python",
        "Journal of Machine Learning Research 12: 2825–2830, 2011",
    ),
    "lloyd": Reference(
        "S. P. Lloyd",
        "Least squares quantization in PCM",
        "IEEE Transactions on Information Theory 28(2): 129–137, 1982",
    ),
    "arthur": Reference(
        "D. Arthur and S. Vassilvitskii",
        "k-means++: the advantages of careful seeding",
        "Proceedings of the 18th ACM-SIAM Symposium on Discrete Algorithms: 1027–1035, 2007",
    ),
    "dempster": Reference(
        "A. P. Dempster, N. M. Laird and D. B. Rubin",
        "Maximum likelihood from incomplete data via the EM algorithm",
        "Journal of the Royal Statistical Society, Series B 39(1): 1–38, 1977",
    ),
    "rumelhart": Reference(
        "D. E. Rumelhart, G. E. Hinton and R. J. Williams",
        "Learning representations by back-propagating errors",
        "Nature 323: 533–536, 1986",
    ),
    "hagan": Reference(
        "M. T. Hagan and M. B. Menhaj",
        "Training feedforward networks with the Marquardt algorithm",
        "IEEE Transactions on Neural Networks 5(6): 989–993, 1994",
    ),
    "moller": Reference(
        "M. F. Møller",
        "A scaled conjugate gradient algorithm for fast supervised learning",
        "Neural Networks 6(4): 525–533, 1993",
    ),
    "nadeau": Reference(
        "C. Nadeau and Y. Bengio",
        "Inference for the generalization error",
        "Machine Learning 52(3): 239–281, 2003",
    ),
    "parzen": Reference(
        "E. Parzen",
        "On estimation of a probability density function and mode",
        "Annals of Mathematical Statistics 33(3): 1065–1076, 1962",
    ),
    "fisher": Reference(
        "R. A. Fisher",
        "The use of multiple measurements in taxonomic problems",
        "Annals of Eugenics 7(2): 179–188, 1936",
    ),
    "rosenblatt": Reference(
        "F. Rosenblatt",
        "The perceptron: a probabilistic model for information storage and organization in the brain",
        "Psychological Review 65(6): 386–408, 1958",
    ),
    "gallant": Reference(
        "S. I. Gallant",
        "Perceptron-based learning algorithms",
        "IEEE Transactions on Neural Networks 1(2): 179–191, 1990",
    ),
    "cortes": Reference(
        "C. Cortes and V. Vapnik", "Support-vector networks", "Machine Learning 20(3): 273–297, 1995"
    ),
}


class Bibliography:
    """The references that one report has cited so far."""

    def __init__(self) -> None:
        self.cited: list[Reference] = []

    def cite(self, key: str) -> int:
        """Record a citation and return the reference's number."""
        if REFERENCES[key] not in self.cited:
            self.cited.append(REFERENCES[key])
        return self.cited.index(REFERENCES[key]) + 1
