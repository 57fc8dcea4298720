"""Fits the weights that turn a unit's features into its probability."""

from dataclasses import dataclass

from sklearn.linear_model import LogisticRegression

from training.records import Question, Unit

OF_READING = ("verdict", "rivalry", "prescription")


@dataclass
class Logistic:
    bias: float
    weights: dict[str, float]

    def log_odds(self, features: dict[str, float]) -> float:
        return self.bias + sum(weight * features[name] for name, weight in self.weights.items())


def fit(units: list[Unit], names: list[str]) -> Logistic:
    rows = [[unit.features[name] for name in names] for unit in units]
    model = LogisticRegression(max_iter=2000).fit(rows, [unit.is_right for unit in units])
    weights = {name: round(float(own), 3) for name, own in zip(names, model.coef_[0], strict=True)}
    return Logistic(round(float(model.intercept_[0]), 3), weights)


def fit_skimmed(questions: list[Question]) -> Logistic:
    units = [unit for question in questions for unit in question.units]
    return fit(units, [name for name in units[0].features if name not in OF_READING])
