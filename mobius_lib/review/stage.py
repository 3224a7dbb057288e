"""The `review` stage: plan the model's simulation, audit the plan, and propose repairs."""

from ..artifacts.base import Output
from ..artifacts.claims import Claims
from ..artifacts.model import Model
from ..artifacts.paper import TextBody
from ..artifacts.physics import Physics
from ..prompts import Skill
from .audits import approximations, bounds, conservation
from .lawyer import audit_reading
from .planner import make_plan
from .reading import Reading
from .revisor import review_plan


def run(
    model: Model | None, text: TextBody | None, claims: Claims | None, physics: Physics | None, skill: Skill
) -> Output:
    if model is None:
        return Output()
    scheme = skill.rules["schemes"].get(model.family, "")
    plan = make_plan(model, text, claims, physics.approximations if physics else [], scheme)
    reading = Reading(plan, skill.rules)
    review = review_plan(plan, skill.rules, audit_reading(reading))
    unfinished = review.audits[0].unfinished
    review.ranges += [] if "approximation" in unfinished else approximations.ranges(reading)
    review.ranges += [] if "constraint" in unfinished else bounds.ranges(reading)
    review.promises += [] if "conservation" in unfinished else conservation.promises(reading)
    return Output([review])
