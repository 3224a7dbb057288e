"""The functions and the plan that `stepper.js` runs in the page."""

from mobius_lib.artifacts.model import Model

from ..browser.emitter import NotLive
from ..browser.listing import Listing, Plan
from ..browser.states import bind_states
from .lags import histories, named_lags, varies


def live(model: Model, listing: Listing) -> Plan:
    system, width, plan = bind_states(model, listing)
    if model.events or width == 2:
        raise NotLive("the page's stepper has no events or complex states")
    observed, (rates, earlier), given = listing.observe(), named_lags(system), histories(system)
    if any(varies(system, lag) for _, lag in earlier):
        raise NotLive("the page's stepper takes only constant delays")
    listing.write("history", ["0" if history is None else system.rewrite(history) for history in given])
    listing.write("lags", [lag for _, lag in earlier])
    for symbol in earlier.values():
        listing.bind(symbol)
    listing.write("rates", rates)
    return plan | {
        "stepper": "solveDelay",
        "coarse": True,
        "delayed": [system.states.index(state.name) for state, _ in earlier],
        "constant": [history is None for history in given],
        "observed": observed,
    }
