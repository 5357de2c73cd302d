// The GUR and phosphorus charts. A forecast is drawn at the hour that it was for, beside what was then measured.

import { band, colour, dots, draw, line, series, timeAxis, withGaps } from "./charts.js";
import { byId } from "./dom.js";
import { fixed, HOUR, STATES } from "./words.js";

export function drawGur(view, inputs, horizon) {
  const { zone, predictions } = view;
  const format = (value) => `${fixed(value, 2)} %`;
  const measured = withGaps(inputs.time.map((time, at) => ({ x: Date.parse(time), y: inputs.inputs[0].raw[at] })));
  const said = predictions.map((each) => point(each, horizon, each.gur[`${horizon}h`], format));
  const past = withGaps(said.filter(({ x }) => x <= view.end));
  const newest = view.current && predictions.at(-1);
  const fan = newest ? [1, 2, 3].map((ahead) => point(newest, ahead, newest.gur[`${ahead}h`], format)) : [];
  const root = newest?.measured?.gur;
  const rooted = root == null || fan[0].y == null ? fan : [{ x: fan[0].x - HOUR, y: root, lower: root, upper: root }, ...fan];
  const traces = [
    { ...band("90 % interval", past, "band"), legendrank: 4 },
    { ...band("Fan", rooted, "fan"), showlegend: false },
    series(`Forecast ${horizon} h before`, zone, past, format, { ...line("forecast", 0.09), legendrank: 2 }),
    series("Next 3 h", zone, fan, format, { ...line("forecast", 0.15), ...dots("forecast", 0.55), mode: "lines+markers", legendrank: 3 }),
    series("Measured", zone, measured, format, { ...line("text", 0.14), ...lone(measured, "text"), legendrank: 1 }),
    degraded(zone, [...past, ...fan], format),
  ];
  return frame(byId("gur-chart"), view, traces, 3.5, "~r");
}

export function drawPhosphorus(view, assays) {
  const format = (value) => `${fixed(value, 4)} %`;
  const said = view.predictions.filter(({ phosphorus }) => phosphorus).map((each) => point(each, 1, each.phosphorus, format));
  const shown = said.filter(({ x }) => view.current || x <= view.end);
  // An estimate is the mean of an hour's assays, so it is a step across that hour.
  const steps = withGaps(shown).flatMap((each) => [{ ...each, x: each.x - HOUR }, each]);
  const results = assays.filter(({ plausible }) => plausible).map(({ time, value }) => ({ x: Date.parse(time), y: value }));
  const traces = [
    { ...band("90 % interval", steps, "band"), legendrank: 3 },
    series("Estimate", view.zone, steps, format, { ...line("forecast", 0.11), legendrank: 2 }),
    series("Assay", view.zone, results, format, { ...dots("text", results.length > 200 ? 0.2 : 0.38), legendrank: 1 }),
    degraded(view.zone, shown.map((each) => ({ ...each, x: each.x - HOUR / 2 })), format),
  ];
  return frame(byId("phosphorus-chart"), view, traces, 2, ".3f");
}

function point(prediction, ahead, { value, lower, upper, status, reason }, format) {
  const note = `90 %: ${format(lower)} to ${format(upper)}${reason ? `; ${status}: ${reason}` : ""}`;
  return { x: Date.parse(prediction.time) + ahead * HOUR, y: value, lower, upper, status, note };
}

function degraded(zone, points, format) {
  const doubted = points.filter(({ status }) => status === "degraded");
  return series("Degraded", zone, doubted, format, dots("warn", points.length > 200 ? 0.25 : 0.45, { symbol: "diamond" }));
}

/** A line cannot show a value with a gap on both sides. */
function lone(points, name) {
  const opacity = points.map((_, at) => Number(points[at - 1]?.y == null && points[at + 1]?.y == null));
  return { ...dots(name, 0.35, { opacity }), mode: "lines+markers" };
}

function frame(node, view, traces, hoursAhead, tickformat) {
  const edge = { type: "line", x0: view.end, x1: view.end, yref: "paper", y0: 0, y1: 1 };
  return draw(node, traces, {
    xaxis: timeAxis(node, view.zone, view.start, view.end + hoursAhead * HOUR),
    yaxis: { tickformat },
    shapes: [...spells(view), { ...edge, line: { color: colour("quiet"), width: 1, dash: "dot" } }],
  });
}

/** Shades the hours in which the furnace was not running normally, and names those long enough for a word. */
function spells({ predictions, start, end }) {
  const found = [];
  for (const { state, time } of predictions.filter((each) => each.state !== "running")) {
    const [x1, last] = [Date.parse(time), found.at(-1)];
    if (last?.state === state && last.x1 === x1 - HOUR) last.x1 = x1;
    else found.push({ state, x0: x1 - HOUR, x1 });
  }
  return found.map(({ state, x0, x1 }) => ({
    type: "rect", x0, x1, yref: "paper", y0: 0, y1: 1, layer: "below", line: { width: 0 }, fillcolor: colour("idle"),
    label: { text: x1 - x0 > (end - start) / 30 ? STATES[state].title : "", textposition: "middle center", textangle: -90 },
  }));
}
