"""A robot with a memory: it shoves the nearest thing for a while, and then looks for another.

Run: animat watch examples/scenes/crates.yaml -c examples/bulldozer.py:Bulldozer
"""

PATIENCE = 25  # cycles of shoving


class Bulldozer:
    def __init__(self):
        self.shoved_for = 0
        self.plan = []  # the drives of the next few cycles

    def steer(self, senses):
        rays = senses.rays
        self.shoved_for = self.shoved_for + 1 if max(rays) > 0.86 else 0
        hemmed_in = sum(reading > 0.7 for reading in rays) >= 7 and not self.shoved_for
        if not self.plan and (hemmed_in or self.shoved_for > PATIENCE):
            self.plan = [(-1, -1)] * 3 + [(1, -1)] * senses.random.randint(4, 7)
        if self.plan:
            senses.why = "back off and turn"
            return self.plan.pop(0)
        senses.why = f"shoving for {self.shoved_for} cycles" if self.shoved_for else "charge"
        left, right = sum(rays[2:4]), sum(rays[-4:-2])
        return (0.6, 1) if left > right else (1, 0.6) if right > left else (1, 1)
