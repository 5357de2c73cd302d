// The newest nightly advice: current against advised settings, and the Pareto front that they were chosen from.

import { dots, draw, plain, rem } from "./charts.js";
import { byId, el, row, show, table } from "./dom.js";
import { capital, digitsFor, feedOf, figure, fixed, labelOf, NOTHING, signed, STATES, unitOf, when } from "./words.js";

export const OBJECTIVES = {
  phosphorus: { label: "Phosphorus", digits: 4, unit: "%" },
  gur: { label: "GUR", digits: 2, unit: "points" },
};

export function showAdvice(furnace) {
  const night = furnace.recommendation;
  const failing = furnace.failing_jobs.includes("advice") && el("p.bad", "The nightly run is failing: see the daemon's log.");
  byId("front-chart").hidden = !night?.front.length;
  if (!night) {
    show(byId("advice-time"));
    show(byId("advice"));
    const why = furnace.advises ? "No advice yet. It comes once a night." : "Advice is switched off in the furnace file.";
    return show(byId("verdict"), failing, el("p.quiet", why));
  }
  const lapsed = lapse(furnace, night);
  const moves = night.verdict === "move";
  const [made, expires] = [night.time, night.expires].map((time) => when(time, furnace.timezone));
  show(byId("advice-time"), `${made}, valid until ${expires}`);
  show(
    byId("verdict"),
    failing,
    lapsed && el(`span.pill.tone-${lapsed.tone}`, lapsed.title),
    el(`span.pill.${moves && !lapsed ? "move" : ""}`, capital(night.verdict)),
    el(lapsed ? "span.quiet" : "span", capital(night.reason.replace(/^(Hold|Move): /, ""))),
  );
  show(
    byId("advice"),
    table(["Control", "At the time", "Advised", "Change"], Object.entries(night.settings).map((each) => setting(furnace, ...each, lapsed))),
    moves && night.binding.length > 0 && el("p.quiet.small", `Limited by: ${night.binding.join("; ")}`),
  );
  return night.front.length > 0 && drawFront(furnace, night);
}

/** Why the advice should no longer be followed, if it should not. */
function lapse(furnace, night) {
  const feed = feedOf(furnace);
  const now = furnace.feed === "live" ? Date.parse(furnace.newest_reading) + 1000 * furnace.data_age_seconds : Date.parse(furnace.last_hour);
  if (now >= Date.parse(night.expires)) return { title: "Expired", tone: "warn" };
  if (feed.look !== "live") return feed;
  const { state } = furnace.prediction;
  return night.verdict === "move" && state !== "running" && { title: `Not now: ${STATES[state].title.toLowerCase()}`, tone: "warn" };
}

export const named = (label, unit) => [label, el("span.quiet.small", ` ${unitOf(unit)}`)];

function setting(furnace, name, { current, advised, unit, derived }, lapsed) {
  const digits = digitsFor(current);
  const moved = current != null && fixed(advised, digits) !== fixed(current, digits);
  const label = [...named(labelOf(furnace, name), unit), derived && el("span.quiet.small", ", follows")];
  const cells = row(label, fixed(current, digits), fixed(advised, digits), moved ? signed(advised - current, digits) : NOTHING);
  if (moved && !derived && !lapsed) cells.className = "moved";
  return cells;
}

function drawFront(furnace, night) {
  const { label, digits } = OBJECTIVES[night.objective];
  const words = ({ mean, sd, settings = {} }) =>
    [
      `${label} <b>${fixed(mean, digits)} %</b>, spread ${figure(sd)}`,
      ...Object.entries(settings).map(([name, value]) => `${plain(labelOf(furnace, name))}: ${figure(value)}`),
    ].join("<br>");
  const trace = (name, points, style) => ({
    name, x: points.map(({ mean }) => mean), y: points.map(({ sd }) => sd), hovertext: points.map(words), hoverinfo: "text", ...style,
  });
  const chosen = night.verdict === "move" ? trace("Advised", night.front.slice(0, 1), dots("forecast", 1, { symbol: "star" }))
    : trace("Held", [night.expected].filter(Boolean), dots("text", 0.7, { symbol: "square" }));
  const font = { size: 0.88 * rem() };
  const ticks = { nticks: 4, tickangle: 0, tickformat: "~r" };
  return draw(byId("front-chart"), [trace("Pareto front", night.front, dots("quiet", 0.42)), chosen], {
    xaxis: { title: { text: `Expected ${label.replace("Ph", "ph")}, %`, standoff: rem(), font }, ...ticks },
    yaxis: { title: { text: "Spread (sd), %", standoff: rem(), font }, ...ticks },
  });
}
