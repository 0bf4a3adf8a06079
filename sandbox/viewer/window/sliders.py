"""A slider for each number that a user's controller takes as a parameter."""

import math
import shlex
from dataclasses import dataclass, field

from pygame import Rect

from controllers.controller import Controller
from controllers.parameters import UserParameters
from sandbox import style
from sandbox.drawing.canvas import Canvas
from sandbox.drawing.viewport import round_up
from sandbox.viewer.panes.cards import team_colour
from sandbox.viewer.session.session import Session
from sandbox.viewer.window.chrome import FOOTER, paint_track

HEIGHT, WIDTHS = 42, (150, 420)  # of a slider, in units
MAX_ROWS = 3


@dataclass
class Slider:
    name: str
    written: float  # in the file, or after -c. An int moves in whole steps.
    controllers: list[Controller]  # several, for another team, which is in every pane
    option: str  # what names them in a command
    colour: str
    rect: Rect = field(default_factory=Rect)  # as last painted

    def __post_init__(self) -> None:
        self.value = self.written
        self.fit_limits()

    @property
    def parameters(self) -> UserParameters:
        assert self.controllers[0].parameters
        return self.controllers[0].parameters

    @property
    def step(self) -> float:
        step = 10.0 ** math.floor(math.log10((self.limits[1] - self.limits[0]) / 50))
        return max(round(step), 1) if isinstance(self.written, int) else step

    def set(self, value: float) -> None:
        self.value = value
        if not self.limits[0] <= value <= self.limits[1]:
            self.fit_limits()
        changed = self.parameters.changed({self.name: value})
        for controller in self.controllers:
            controller.parameters = changed

    def rounded(self, value: float) -> float:
        value = round(value / self.step) * self.step
        return value if isinstance(self.written, int) else float(f"{value:.6g}")

    def value_at(self, pixel: tuple[int, int]) -> float:
        (low, high), track = self.limits, _track(self.rect)
        share = min(max((pixel[0] - track.left) / max(track.width, 1), 0), 1)
        return self.rounded(low + share * (high - low))

    def fit_limits(self) -> None:
        """From zero to a round number, a few times its value."""
        size = min(max(3 * abs(self.value), 1e-300), 1e300) if self.value else 1
        end = round_up(size)
        end = max(end, 10) if isinstance(self.written, int) else end
        self.limits: tuple[float, float] = (-end, 0) if self.value < 0 else (0, end)


class Sliders:
    def __init__(self, session: Session) -> None:
        self.sliders: dict[tuple[int | str, str], Slider] = {}  # by pane or other team, and name
        self.held: Slider | None = None
        self.attach(session)

    def attach(self, session: Session) -> None:
        """Go on in a new session. A slider stays where it was put, unless its number was edited."""
        before, held, self.sliders, self.held = self.sliders, self.held, {}, None
        owners: dict[int | str, list[Controller]] = {}
        for pane, run in enumerate(session.runs):
            for team, controller in run.controllers.items():
                owners.setdefault(pane if team == run.team else team, []).append(controller)
        for owner, controllers in owners.items():
            is_pane, parameters = isinstance(owner, int), controllers[0].parameters
            option = "-c " if is_pane else f"--team {owner}="
            colour = team_colour(session.runs[int(owner)], int(owner)) if is_pane else style.GREY
            for name, value in parameters.numbers.items() if parameters else ():
                slider = Slider(name, value, controllers, option, colour)
                self.sliders[owner, name] = slider
                if (old := before.get((owner, name))) and old.written == value:
                    slider.limits, slider.rect = old.limits, old.rect
                    self.held = slider if old is held else self.held
                    if old.value != value:
                        slider.set(old.value)

    @property
    def options(self) -> list[str]:
        """What to write in a command, for each controller whose sliders were moved."""
        moved = (each for each in self.sliders.values() if each.value != each.written)
        return list(
            dict.fromkeys(each.option + shlex.quote(each.parameters.text) for each in moved)
        )

    def at(self, pixel: tuple[int, int] | None) -> Slider | None:
        under = (each for each in self.sliders.values() if pixel and each.rect.collidepoint(pixel))
        return next(under, None)

    def release(self) -> None:
        """A slider that is let go at its far end gets more room."""
        if self.held and self.held.value and self.held.value in self.held.limits:
            self.held.fit_limits()
        self.held = None

    def lay_out(self, canvas: Canvas) -> int:
        """Place the sliders above the bar of buttons, and return the height that they take."""
        count, room = len(self.sliders), canvas.rect.width - canvas.px(12)
        if not count:
            return 0
        rows = min(math.ceil(count / max(room // canvas.px(WIDTHS[0]), 1)), MAX_ROWS)
        columns, height = math.ceil(count / rows), canvas.px(HEIGHT)
        width = min(room // columns, canvas.px(WIDTHS[1]))
        top = canvas.rect.bottom - canvas.px(FOOTER + 6) - rows * height
        for index, slider in enumerate(self.sliders.values()):
            row, column = divmod(index, columns)
            slider.rect = Rect(canvas.px(6) + column * width, top + row * height, width, height)
        return rows * height

    def paint(self, canvas: Canvas) -> None:
        for (owner, _), slider in self.sliders.items():
            track, (low, high) = _track(slider.rect), slider.limits
            name = slider.name if isinstance(owner, int) else f"{owner} {slider.name}"
            row, digits = slider.rect.top + canvas.px(11), f"{slider.value:.10g}"
            room = track.width - canvas.width_of(digits, 16, True) - canvas.px(8)
            left = canvas.text(name, (track.left, row), 16, room=room).right + canvas.px(8)
            canvas.text(digits, (left, row), 16, bold=True)
            paint_track(canvas, track, (slider.value - low) / (high - low), slider.colour)


def _track(rect: Rect) -> Rect:
    margin = rect.height // 3
    return Rect(rect.left + margin, rect.centery, rect.width - 2 * margin, rect.height // 2)
