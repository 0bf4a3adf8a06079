"""Networks of logistic units: four ways to train one, and one way to run and save it."""
