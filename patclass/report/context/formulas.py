"""The displayed formulas, in LaTeX, which every language shares."""

from patclass.report.markup import Markdown

_LATEX = {
    "density": r"""
        p_i(\boldsymbol x) = \frac{1}{\sqrt{\left(2\pi\right)^d \det\Sigma_i}}
        \exp\left(-\frac12 \left(\boldsymbol x - \boldsymbol\mu_i\right)^\top \Sigma_i^{-1}
        \left(\boldsymbol x - \boldsymbol\mu_i\right)\right).
    """,
    "posterior": r"""
        P(i \mid \boldsymbol x) = \frac{P_i\, p_i(\boldsymbol x)}{\sum_m P_m\, p_m(\boldsymbol x)}.
    """,
    "quadratic": r"""
        g_i(\boldsymbol x) = -\frac12 \left(\boldsymbol x - \boldsymbol\mu_i\right)^\top \Sigma_i^{-1}
        \left(\boldsymbol x - \boldsymbol\mu_i\right) - \frac12 \ln\det\Sigma_i + \ln P_i.
    """,
    "linear": r"""
        g_i(\boldsymbol x) = \boldsymbol w_i^\top \boldsymbol x + b_i, \qquad \boldsymbol w_i =
        \Sigma^{-1}\boldsymbol\mu_i, \qquad
        b_i = -\frac12 \boldsymbol\mu_i^\top \Sigma^{-1} \boldsymbol\mu_i + \ln P_i.
    """,
    "estimates": r"""
        \hat{\boldsymbol\mu}_i = \frac{1}{n_i} \sum_{\boldsymbol x \in C_i} \boldsymbol x, \qquad
        \hat\Sigma_i = \frac{1}{n_i - 1} \sum_{\boldsymbol x \in C_i} \left(\boldsymbol x -
        \hat{\boldsymbol\mu}_i\right)\left(\boldsymbol x - \hat{\boldsymbol\mu}_i\right)^\top, \qquad
        \hat\Sigma = \sum_i \frac{n_i - 1}{n - c}\, \hat\Sigma_i.
    """,
    "objective": r"""
        J = \sum_{\boldsymbol x} \underset{i}{\min}\, \lVert \boldsymbol x - \boldsymbol m_i \rVert^2.
    """,
    "likelihood": r"\ell = \sum_{\boldsymbol x} \ln \sum_{i=1}^c P_i\, p_i(\boldsymbol x).",
    "m_step": r"""
        P_i = \frac{n_i}{n}, \qquad \boldsymbol\mu_i = \frac{1}{n_i} \sum_{\boldsymbol x} r_i(\boldsymbol
        x)\, \boldsymbol x, \qquad
        \Sigma_i = \frac{1}{n_i} \sum_{\boldsymbol x} r_i(\boldsymbol x) \left(\boldsymbol x -
        \boldsymbol\mu_i\right)\left(\boldsymbol x - \boldsymbol\mu_i\right)^\top.
    """,
    "forward": r"""
        \boldsymbol h = \tanh\left(W_1 \boldsymbol x + \boldsymbol b_1\right), \qquad \boldsymbol y = W_2
        \boldsymbol h + \boldsymbol b_2.
    """,
    "backward": r"""
        \boldsymbol\delta_1 = \left(W_2^\top \boldsymbol\delta_2\right) \odot \left(1 - \boldsymbol h \odot
        \boldsymbol h\right), \qquad
        \frac{\partial E}{\partial W_2} = \boldsymbol\delta_2\, \boldsymbol h^\top, \qquad
        \frac{\partial E}{\partial W_1} = \boldsymbol\delta_1\, \boldsymbol x^\top.
    """,
    "marquardt": r"""
        \boldsymbol w \leftarrow \boldsymbol w - \left(J^\top J + \lambda I\right)^{-1} J^\top \boldsymbol
        e.
    """,
    "euclidean": r"D(\boldsymbol a, \boldsymbol b) = \sqrt{\sum_j \left(a_j - b_j\right)^2}.",
    "cityblock": r"D(\boldsymbol a, \boldsymbol b) = \sum_j \left| a_j - b_j \right|.",
    "distances": r"""
        D_{\mathrm E}(\boldsymbol a, \boldsymbol b) = \sqrt{\sum_j \left(a_j - b_j\right)^2}, \qquad
        D_{\mathrm C}(\boldsymbol a, \boldsymbol b) = \sum_j \left| a_j - b_j \right|.
    """,
    "paired": r"\bar D \pm t\, \frac{s}{\sqrt R}.",
    "paired_splits": r"\bar D \pm t\, s \sqrt{\frac{1}{R} + \rho}.",
    "bound": r"""
        P(\mathrm{error}) \le P_1^{\beta} P_2^{1 - \beta} \int p_1(\boldsymbol x)^{\beta}\, p_2(\boldsymbol
        x)^{1 - \beta}\, d\boldsymbol x, \qquad 0 \le \beta \le 1.
    """,
    "risk": r"R(i \mid \boldsymbol x) = \sum_j \lambda_{ij}\, P(j \mid \boldsymbol x).",
    "naive_bayes": r"""
        p_i(\boldsymbol x) = \prod_{j=1}^d \frac{1}{\sqrt{2\pi}\, \sigma_{ij}} \exp\left(-\frac{\left(x_j -
        \mu_{ij}\right)^2}{2\sigma_{ij}^2}\right).
    """,
    "nearest_mean": r"g_i(\boldsymbol x) = -\lVert \boldsymbol x - \hat{\boldsymbol\mu}_i \rVert^2.",
    "parzen": r"""
        \hat p_i(\boldsymbol x) = \frac{1}{n_i} \sum_{\boldsymbol x_k \in C_i} \frac{1}{\left(2\pi
        h^2\right)^{d/2}} \exp\left(-\frac{\lVert \boldsymbol x - \boldsymbol x_k \rVert^2}{2h^2}\right).
    """,
    "fisher": r"""
        J(\boldsymbol w) = \frac{\boldsymbol w^\top S_B\, \boldsymbol w}{\boldsymbol w^\top S_W\,
        \boldsymbol w}.
    """,
    "perceptron": r"""
        \boldsymbol w \leftarrow \boldsymbol w + \eta\, y\, \boldsymbol x, \qquad b \leftarrow b + \eta\, y.
    """,
    "pocket": r"""
        \hat{\boldsymbol w} = \underset{\boldsymbol w_t}{\operatorname{arg\,min}}\; E(\boldsymbol w_t).
    """,
    "least_squares": r"W = \underset{W}{\operatorname{arg\,min}}\; \lVert XW - T \rVert^2 = X^{+} T.",
    "logistic": r"""
        P(i \mid \boldsymbol x) = \frac{\exp\left(\boldsymbol w_i^\top \boldsymbol x + b_i\right)}{\sum_m
        \exp\left(\boldsymbol w_m^\top \boldsymbol x + b_m\right)}.
    """,
    "svm": r"""
        \frac12 \lVert \boldsymbol w \rVert^2 + C \sum_k \max\left(0,\; 1 - y_k \left(\boldsymbol w^\top
        \phi(\boldsymbol x_k) + b\right)\right).
    """,
}
FORMULAS = {name: Markdown(f"$${' '.join(latex.split())}$$") for name, latex in _LATEX.items()}
