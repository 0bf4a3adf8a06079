"""Predator and prey: the animats hunt the team `prey`."""

from typing import Self

import numpy as np
from pydantic import model_validator

from worlds.animat.robots import Robots
from worlds.animat.scene import AnimatScene
from worlds.animat.tasks.task import Task
from worlds.spec import BAD, GOOD, HIGH, LOW, Metric
from worlds.world import ANIMAT, Events

PREY = "prey"


class PredationScene(AnimatScene):
    @model_validator(mode="after")
    def _has_prey(self) -> Self:
        if PREY not in self.teams:
            raise ValueError(f"needs a team called {PREY}; add one under teams")
        return self


class PredatorPrey(Task):
    """A prey that a predator touches is caught, and comes back elsewhere.

    Each catch counts for every predator and every prey, so that `caught` is the arena's total.
    `catch` says who made it, and who suffered it.
    """

    scene_type = PredationScene
    metrics = (Metric("caught", low=0, better=HIGH),)
    reward = {"caught": 1}
    marks = {"catch": GOOD}
    team_metrics = {PREY: (Metric("caught", low=0, better=LOW),)}
    team_rewards = {PREY: {"caught": -1}}
    team_marks = {PREY: {"catch": BAD}}

    def events(self, robots: Robots) -> Events:
        touching, predators = robots.touching(PREY), self.team.count
        caught = np.asarray(touching.reshape(-1, predators, touching.shape[1]).any(axis=1))
        if caught.any():
            robots.of(PREY).bring_back(caught.ravel(), purpose="task")
        totals = caught.sum(axis=1, dtype=float)
        return {"caught": totals.repeat(predators), "catch": touching.any(axis=1)}

    def team_events(self, robots: Robots, events: Events) -> Events:
        if robots.team.name != PREY:
            return events
        caught = np.asarray(robots.touching(ANIMAT).any(axis=1))
        return events | {"catch": caught}
