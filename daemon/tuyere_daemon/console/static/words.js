// Figures, times and conditions as the page words them. Times are always the plant's, never the browser's.

export const HOUR = 3_600_000;
export const NOTHING = "—";

const STYLES = {
  time: { hour: "2-digit", minute: "2-digit" },
  day: { day: "numeric", month: "short" },
  date: { day: "numeric", month: "short", year: "numeric" },
  get moment() {
    return { ...this.date, ...this.time };
  },
  get hour() {
    return { ...this.day, ...this.time };
  },
};
const formats = new Map();

export function when(time, zone, style = "moment") {
  const key = `${zone} ${style}`;
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat("en-GB", { timeZone: zone, ...STYLES[style] }));
  return formats.get(key).format(new Date(time));
}

export function span(seconds) {
  const size = Math.abs(seconds);
  if (size < 60) return "under 1 min";
  if (size < 2 * 3600) return `${Math.floor(size / 60)} min`;
  if (size < 48 * 3600) return `${Math.floor(size / 3600)} h`;
  return size < 730 * 86400 ? `${Math.floor(size / 86400)} days` : `${Math.floor(size / 31_557_600)} years`;
}

export const fixed = (value, digits) => (value == null ? NOTHING : value.toFixed(digits));
export const signed = (value, digits) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(digits);
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const unitOf = (unit) => (unit === "1" ? "" : unit.replace("degC", "°C").replace(/^(?=[\d.e+-]+( |$))/, "× "));

/** Decimals that give four significant figures. */
export const digitsFor = (value) => (value ? Math.min(6, Math.max(0, 3 - Math.floor(Math.log10(Math.abs(value))))) : 0);
export const figure = (value) => fixed(value, digitsFor(value));

export const labelOf = (furnace, name) => furnace.tags.find((tag) => tag.name === name)?.label ?? name;

export const STATES = {
  running: { title: "Running", tone: "none" },
  reduced: { title: "Reduced blast", tone: "warn" },
  restarting: { title: "Restarting", tone: "warn" },
  stopped: { title: "Stopped", tone: "bad" },
  no_data: { title: "No data", tone: "bad" },
};

/** What to say of a feed: `title` and `text` at length, `brief` on a card, and the `look` of its figures. */
export function feedOf({ feed, timezone, prediction, newest_reading, data_age_seconds, silence_seconds }) {
  const [age, quiet] = [span(data_age_seconds), span(silence_seconds)];
  const stamp = newest_reading && when(newest_reading, timezone);
  const hour = prediction && when(prediction.time, timezone);
  const arriving = silence_seconds < 120 ? "Readings are arriving" : `Readings last arrived ${quiet} ago`;
  const expired = hour ? ` The figures below are from ${hour}, and no longer hold.` : "";
  return {
    live: { look: "live", title: "Live", tone: "none", brief: `Data ${age} old` },
    behind: {
      look: "old", title: "Old data", tone: "old", brief: `Old data: ${age} behind`,
      text: `${arriving}, but the newest is stamped ${stamp}, ${age} ago: a replay or a backlog. This is not the furnace now.`,
    },
    ahead: {
      look: "old", title: "Future data", tone: "old", brief: `Stamped ${age} ahead`,
      text: `${arriving}, but the newest is stamped ${stamp}, ${age} from now. Check the sender's clock and time zone.`,
    },
    stalled: {
      look: "expired", title: "Stale", tone: "bad", brief: `Stale: data ${age} old`,
      text: `Messages arrive, but bring no new process hour. The newest process reading is ${age} old.${expired}`,
    },
    silent: {
      look: "expired", title: "Stale", tone: "bad", brief: `Stale: silent for ${quiet}`,
      text: `No message has arrived for ${quiet}.${expired}`,
    },
    waiting: {
      look: prediction ? "expired" : "waiting", title: "Waiting", tone: "warn",
      brief: silence_seconds == null ? "No live reading yet" : "Waiting for an hour to close",
      text: silence_seconds == null
        ? `No reading has arrived from Kafka yet.${stamp ? ` Stored history ends at ${stamp}.` : ""}`
        : `${arriving}. The first prediction comes when the hour closes.`,
    },
  }[feed];
}

/** The furnace's state is known only while its feed is live. */
export function stateOf(furnace) {
  const feed = feedOf(furnace);
  if (!furnace.prediction || feed.look === "expired") return { title: feed.title, tone: feed.tone };
  const state = STATES[furnace.prediction.state];
  return feed.look === "live" ? state : { title: `Was ${state.title.toLowerCase()}`, tone: "old" };
}

/** The figures of a prediction in the order shown. `ahead` is hours from its time to the end of theirs. */
export function readingsOf({ measured, gur, phosphorus }) {
  const own = measured.gur == null ? { status: "unavailable", reason: "no valid sample in this hour" } : { status: "good" };
  return [
    { title: "GUR measured", short: "GUR", ahead: 0, digits: 1, value: measured.gur, ...own },
    ...[1, 2, 3].map((ahead) => ({ title: `GUR +${ahead} h`, short: `+${ahead} h`, ahead, digits: 1, ...gur[`${ahead}h`] })),
    ...(phosphorus ? [{ title: "Phosphorus +1 h", short: "P", ahead: 1, digits: 3, ...phosphorus }] : []),
  ];
}
