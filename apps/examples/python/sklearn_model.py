"""Compares schemes by a classifier's accuracy, and then plans the cheapest way to keep it."""

import pandas as pd
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

import laggard

images, digits = load_digits(return_X_y=True)
train_x, x, train_y, y = train_test_split(images / 16, digits, random_state=1)
f = LogisticRegression(max_iter=1000).fit(train_x, train_y).decision_function

results = laggard.sweep(
    f,
    x,
    batched=True,
    labels=y,
    scheme=["uncoded", "replicate", "letcc", "kriging"],
    points=10,
    workers=30,
    delay="pareto:5ms,1.5",
    deadline="12ms",
)
print(pd.DataFrame(results)[["series", "accuracy", "exact_accuracy", "latency_mean_ms"]])

print(
    laggard.plan(
        f,
        x,
        batched=True,
        points=10,
        max_workers=40,
        delay="pareto:5ms,1.5",
        target_agreement=0.95,
        target_p99="20ms",
    )
)
