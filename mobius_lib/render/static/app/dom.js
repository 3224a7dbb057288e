export function element(tag, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

export function byId(id) {
  return document.getElementById(id);
}

export function press(button, pressed) {
  button.setAttribute("aria-pressed", String(pressed));
}

/** A row of buttons of which one is down. Returns a function that shows which. */
export function tabs(parent, labels, choose) {
  parent.replaceChildren();
  const buttons = labels.map((label, k) =>
    element("button", parent, { type: "button", textContent: label, onclick: () => choose(k) }),
  );
  return (chosen) => {
    for (const [k, button] of buttons.entries()) press(button, k === chosen);
  };
}

const SUPERSCRIPTS = { "-": "⁻", ...Object.fromEntries([..."⁰¹²³⁴⁵⁶⁷⁸⁹"].entries()) };

export function powerOfTen(exponent) {
  return `10${[...String(exponent)].map((character) => SUPERSCRIPTS[character]).join("")}`;
}

export function showNumber(value, digits = 4) {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  const [mantissa, exponent] = value.toExponential(digits - 1).split("e");
  const isPlain = size === 0 || (size >= 1e-3 && size < 1e6);
  const text = isPlain
    ? String(Number(value.toPrecision(digits)))
    : `${Number(mantissa)}×${powerOfTen(Number(exponent))}`;
  return text.replace("-", "−");
}

export const ELECTRON_VOLT = 1.602176634e-19;

export function isAtomicEnergy(value, unit) {
  return unit === "J" && Math.abs(value) > 1e-22 && Math.abs(value) < 1e-15;
}

const PREFIXES = { "-15": "f", "-12": "p", "-9": "n", "-6": "µ", "-3": "m", 3: "k", 6: "M", 9: "G" };

export function prefixFor(unit, exponent) {
  const takesOne = ["m", "Hz", "V", "A", "N", "W"].includes(unit) || (["s", "m/s"].includes(unit) && exponent < 0);
  return takesOne && PREFIXES[exponent];
}

export function showQuantity(value, unit, digits = 4) {
  if (isAtomicEnergy(value, unit)) return `${showNumber(value / ELECTRON_VOLT, digits)} eV`;
  const exponent = 3 * Math.floor(Math.log10(Math.abs(value)) / 3);
  const prefix = Math.abs(value) < 0.01 && prefixFor(unit, exponent);
  return `${showNumber(prefix ? value / 10 ** exponent : value, digits)} ${prefix || ""}${unit}`.trim();
}

/** As a person would type it, and as `--set` reads it. */
export function typeNumber(value, digits = 12) {
  const short = Number(value.toPrecision(digits));
  const size = Math.abs(short);
  return size === 0 || (size >= 1e-3 && size < 1e6) ? String(short) : short.toExponential().replace("+", "");
}
