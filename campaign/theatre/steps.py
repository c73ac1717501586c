"""Off-table events, and where in a turn they happen. Apps register theirs in `ready()`.

Steps run by stage, then by place, then by key, so no job's timing can change their order.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from campaign.theatre.proceedings import Proceedings


class Stage(Enum):
    OPENING = auto()  # before any orders, each in a job of its own; the computer gives its here
    BEFORE_MOVEMENT = auto()  # orders have closed, but have not yet been checked
    AFTER_MOVEMENT = auto()  # the battles have not yet been made
    UPKEEP = auto()  # after retreats, control and supply, and before the score


@dataclass(frozen=True)
class Step:
    stage: Stage
    key: str
    title: str
    run: Callable[[Proceedings], None]
    place: int


_steps: dict[str, Step] = {}


def register_step(
    stage: Stage, key: str, title: str, run: Callable[[Proceedings], None], *, place: int = 50
) -> None:
    """`run` may be rolled back, as in a preview, so it changes nothing but the database."""
    _steps[key] = Step(stage, key, title, run, place)


def steps_of(stage: Stage) -> list[Step]:
    chosen = (step for step in _steps.values() if step.stage is stage)
    return sorted(chosen, key=lambda step: (step.place, step.key))


def steps_run(proceedings: Proceedings, stage: Stage) -> None:
    for step in steps_of(stage):
        _run(step, proceedings)


def opening_steps_run(proceedings: Proceedings, *, up_to: str = "") -> None:
    """Run those that have not been run, as far as the one named or to the end."""
    done = proceedings.situation.opening_steps
    for step in steps_of(Stage.OPENING):
        if step.key not in done:
            done.append(step.key)
            _run(step, proceedings)
        if step.key == up_to:
            return


def _run(step: Step, proceedings: Proceedings) -> None:
    proceedings.flush()
    step.run(proceedings)
    proceedings.refresh()
