import { byId, el, show } from "./dom.js";
import { feedOf, fixed, readingsOf, stateOf, when } from "./words.js";

const CROWDED_FROM = 13;

export function showOverview(furnaces) {
  const main = byId("overview");
  document.title = "Tuyere";
  [main.hidden, byId("furnace").hidden] = [false, true];
  main.classList.toggle("crowded", furnaces.length >= CROWDED_FROM);
  show(byId("heading"), el("h1", "All furnaces"), tally(furnaces));
  showClock(furnaces.map(({ timezone }) => timezone));
  show(main, furnaces.map(card));
}

export function showClock(zones) {
  const shared = new Set(zones).size === 1;
  show(byId("clock"), shared && [el("span.quiet", `${zones[0]} `), when(Date.now(), zones[0])]);
}

export const pill = ({ title, tone }) => el(`span.pill.tone-${tone}`, title);

function tally(furnaces) {
  const counts = new Map();
  for (const { title, tone } of furnaces.map((each) => (each.feed === "live" ? stateOf(each) : feedOf(each)))) {
    counts.set(title, { tone, count: (counts.get(title)?.count ?? 0) + 1 });
  }
  const degraded = furnaces.filter((furnace) => doubtOf(furnace)?.status === "degraded").length;
  if (degraded) counts.set("with degraded estimates", { tone: "warn", count: degraded });
  return [...counts].map(([title, { tone, count }]) => pill({ tone, title: `${count} ${title.toLowerCase()}` }));
}

/** The first estimate that is not good. A stale furnace has none: its estimates no longer matter. */
function doubtOf(furnace) {
  if (!furnace.prediction || feedOf(furnace).look === "expired") return null;
  return readingsOf(furnace.prediction).find(({ ahead, status }) => ahead && status !== "good");
}

function card(furnace) {
  const feed = feedOf(furnace);
  const readings = furnace.prediction ? readingsOf(furnace.prediction) : [];
  const doubted = doubtOf(furnace);
  const why = doubted && `${doubted.short === "P" ? "P" : "GUR forecast"} ${doubted.status}`;
  return el(
    `a.card.${feed.look}.${doubted ? "doubted" : ""}`,
    { href: `#${new URLSearchParams({ furnace: furnace.id })}` },
    el("div.bar", el("h2", furnace.id), pill(stateOf(furnace))),
    el("div.readings", readings.map(reading)),
    doubted && el("p.doubt.warn", { title: doubted.reason }, el("b", why), el("span.minor", `: ${doubted.reason}`)),
    el(
      `p.age.${feed.look === "live" ? "quiet" : `tone-${feed.tone}`}`,
      feed.brief,
      furnace.prediction && el("span.minor", ` · hour ending ${when(furnace.prediction.time, furnace.timezone)}`),
    ),
  );
}

function reading({ short, value, digits, status, ahead }) {
  return el(
    `div.reading.${status}.${ahead > 1 ? "minor" : ""}`,
    el("span.quiet", `${short}${short.startsWith("+") ? "" : ", %"}`),
    el(value == null ? "b.quiet" : "b.known", fixed(value, digits)),
  );
}
