"""How long an ODE's slider takes to redraw the page, against Plotly redrawing the same charts by itself.

    python benchmarks/page.py

A slider's time runs from its input event until the worker has solved the model and every chart is drawn. Plotly's is
`Plotly.react` on each of those charts, with data that is already there. The two alternate, and medians are compared.
"""

import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.browser import find_chromium, launch
from tests.models import MODELS
from tests.pages import rendered, write_page

CASES = {"damped_oscillator": "k", "pendulum": "L", "lorenz": "rho"}
ROUNDS = 40
MEASURE = """async ([name, rounds]) => {
  const slider = document.querySelector(`input[data-name="${name}"]`);
  const [low, high] = [slider.valueAsNumber, Number(slider.max)];
  const rest = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const times = { slider: [], plotly: [] };
  let earlier = null;
  for (let round = 1; round <= rounds; round++) {
    await rest();
    slider.value = low + ((high - low) * round) / rounds / 2;
    let start = performance.now();
    await new Promise((resolve) => {
      addEventListener("drawn", resolve, { once: true });
      slider.dispatchEvent(new Event("input"));
    });
    times.slider.push(performance.now() - start);
    const plots = [...document.querySelectorAll("#view .js-plotly-plot")];
    const drawn = plots.map(({ data, layout }) => structuredClone({ data, layout }));
    await rest();
    start = performance.now();
    if (earlier) plots.forEach((plot, k) => Plotly.react(plot, earlier[k].data, earlier[k].layout));
    times.plotly.push(performance.now() - start);
    earlier = drawn;
  }
  return times;
}"""


def main() -> None:
    if not find_chromium():
        print("page: skipped, as Chromium is not on PATH")
        return
    from playwright.sync_api import sync_playwright

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        tab = launch(playwright).new_page(viewport={"width": 1280, "height": 800})
        for name, slider in CASES.items():
            page = write_page(Path(folder), name, rendered(MODELS[name](), "A pendulum"))
            tab.goto(f"{page.as_uri()}#_at=0.4&_view=graph-time", timeout=120_000)
            tab.wait_for_selector("#view .js-plotly-plot", timeout=120_000)
            times = tab.evaluate(MEASURE, [slider, ROUNDS])
            ours, plotly = (statistics.median(times[kind][5:]) for kind in ("slider", "plotly"))
            print(f"{name}: slider {ours:.1f} ms, Plotly alone {plotly:.1f} ms, ratio {ours / plotly:.2f}")


if __name__ == "__main__":
    main()
