"""From senses to actions: hand rules, fitted models, online learners and users' code."""
