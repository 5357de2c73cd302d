// What the charts share. plotly.js is large, so it is fetched only when the first chart is drawn.

import { el } from "./dom.js";
import { HOUR, when } from "./words.js";

const QUARTER = HOUR / 4;
let library = null;

export const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
export const rem = () => parseFloat(getComputedStyle(document.documentElement).fontSize);

/** Plotly reads its text as a subset of HTML. */
export const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function plotly() {
  library ??= new Promise((resolve, reject) => {
    const script = el("script", { src: "plotly.js" });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      library = null;
      reject(new Error("the chart library did not load"));
    };
    document.head.append(script);
  });
  return library;
}

export async function draw(node, traces, { xaxis, yaxis, ...layout }) {
  const Plotly = await plotly();
  const axis = { fixedrange: true, automargin: true, zeroline: false, gridcolor: colour("line"), exponentformat: "none" };
  const empty = !traces.some(({ y }) => y.some((value) => value != null));
  const nothing = { text: "Nothing in this span", xref: "paper", yref: "paper", x: 0.5, y: 0.5, showarrow: false };
  const frame = {
    width: node.clientWidth,
    height: node.clientHeight,
    margin: { l: 0, r: rem(), t: 0, b: 0, pad: 4 },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    font: { family: "system-ui, sans-serif", size: 0.88 * rem(), color: colour("quiet") },
    hovermode: "closest",
    hoverlabel: { bgcolor: colour("panel"), bordercolor: colour("quiet"), font: { color: colour("text"), size: rem() } },
    dragmode: false,
    showlegend: !empty,
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", traceorder: "normal", itemclick: false, itemdoubleclick: false },
    xaxis: { ...axis, ...xaxis },
    yaxis: { ...axis, visible: !empty, ...yaxis },
    ...layout,
    ...(empty && { annotations: [nothing] }),
  };
  const drawn = traces.filter(({ y }) => y.some((value) => value != null));
  await Plotly.react(node, drawn, frame, { displayModeBar: false });
}

/** A date axis would fold the hour that a clock change repeats, so this one counts milliseconds and names its ticks. */
export function timeAxis(node, zone, start, end) {
  const room = node.clientWidth / (4.5 * rem());
  const every = [1, 2, 3, 6, 12, 24, 48, 72, 120, 240].find((hours) => (end - start) / HOUR / hours <= room) ?? 240;
  let first = Math.ceil(start / QUARTER) * QUARTER;
  while (!when(first, zone, "time").endsWith(":00")) first += QUARTER;
  const ticks = [];
  for (let time = first; time <= end; time += HOUR) {
    const clock = when(time, zone, "time");
    if (parseInt(clock, 10) % Math.min(every, 24) === 0) {
      ticks.push([time, clock === "00:00" ? `<b>${when(time, zone, "day")}</b>` : clock]);
    }
  }
  const kept = ticks.filter((_, at) => at % Math.max(1, every / 24) === 0);
  return { type: "linear", range: [start, end], tickangle: 0, tickvals: kept.map(([x]) => x), ticktext: kept.map(([, text]) => text) };
}

/** Points are {x, y, note}. A null y breaks a line. */
export function series(name, zone, points, format, style) {
  const text = points.map(({ x, y, note }) =>
    y == null ? "" : `${when(x, zone, "hour")}<br>${name}: <b>${format(y)}</b>${note ? `<br>${plain(note)}` : ""}`,
  );
  return { name, x: points.map(({ x }) => x), y: points.map(({ y }) => y), hovertext: text, hoverinfo: "text", ...style };
}

export const line = (name, width, more = {}) => ({ mode: "lines", line: { color: colour(name), width: width * rem(), ...more } });
export const dots = (name, size, more = {}) => ({ mode: "markers", marker: { color: colour(name), size: size * rem(), ...more } });

/** One closed shape for each run of points with an interval, so that nothing is drawn across a gap. */
export function band(name, points, fill) {
  const runs = [[]];
  for (const point of points) point.lower == null ? runs.push([]) : runs.at(-1).push(point);
  const outline = runs
    .filter((run) => run.length)
    .flatMap((run) => [...run.map(({ x, upper }) => [x, upper]), ...run.reverse().map(({ x, lower }) => [x, lower]), [null, null]]);
  const [x, y] = [0, 1].map((part) => outline.map((corner) => corner[part]));
  return { name, x, y, mode: "none", fill: "toself", fillcolor: colour(fill), hoverinfo: "skip" };
}

/** Adds an empty point wherever hours are missing. */
export const withGaps = (points) =>
  points.flatMap((point, at) => (at && point.x - points[at - 1].x > HOUR ? [{ x: point.x - HOUR, y: null }, point] : [point]));
