import { keepAddressOnJumps } from "./address.js";
import { Chart, clearCharts, curve, dots } from "./chart.js";
import { enableCopying } from "./command.js";
import { byId } from "./dom.js";
import { openStage } from "./stage.js";
import { watchTheme } from "./theme.js";

const SMALLEST_FIT = 0.6;
const page = JSON.parse(byId("data").textContent);
const redraws = [fitLaws, drawComparisons];

function drawComparisons() {
  for (const [k, holder] of document.querySelectorAll(".comparison").entries()) {
    const { x, y, theirs, ours } = page.comparisons[k];
    const printed = (c) =>
      c.markers ? dots(c.x, c.y, "soft", 7, 0.6) : curve(c.x, c.y, "soft", { alpha: 0.4, width: 6 });
    const traces = [...theirs.map(printed), ...ours.map((c) => curve(c.x, c.y, c.colour, { width: 1.8 }))];
    clearCharts(holder);
    new Chart(holder, "Our curves over the paper's").draw(traces, x, y);
  }
}

/** Shrinks the equations beside the sliders until they fit. One that would become illegible is left to its section. */
function fitLaws() {
  const laws = document.querySelectorAll(".laws .scrolls");
  for (const law of laws) law.hidden = false;
  for (const law of laws) {
    law.style.removeProperty("--fit");
    const fit = Math.min(1, (law.clientWidth - 4) / Math.max(...[...law.children].map((row) => row.scrollWidth)));
    law.style.setProperty("--fit", fit);
    law.hidden = fit < SMALLEST_FIT;
  }
}

function redrawAll() {
  for (const redraw of redraws) redraw();
}

watchTheme(redrawAll);
enableCopying();
keepAddressOnJumps();
if (page.scene) openStage(page).then((redraw) => redraws.push(redraw));
redrawAll();

const measured = () => `${document.body.clientWidth} ${document.querySelector(".screen")?.clientHeight}`;
let lastSize = measured();
let resizeTimer = 0;
addEventListener("resize", () => {
  clearTimeout(resizeTimer);
  resizeTimer = setTimeout(() => {
    if (measured() !== lastSize) redrawAll();
    lastSize = measured();
  }, 120);
});
