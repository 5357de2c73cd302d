// Chooses the page from the address, and keeps it current. If the daemon cannot be asked, no figure stays unmarked.

import { get, Refusal } from "./api.js";
import { byId, notice, show } from "./dom.js";
import { FurnacePage } from "./furnace.js";
import { showOverview } from "./overview.js";
import { span } from "./words.js";

const EVERY_MS = 2000;
const OFFLINE_AFTER_MS = 10_000;

const page = new FurnacePage();
let answeredAt = Date.now();
let failure = null;
let trouble = [];
let release = null;
let asking = Promise.resolve();

function chosenAmong(furnaces) {
  const named = new URLSearchParams(location.hash.slice(1)).get("furnace");
  return furnaces.find(({ id }) => id === named) ?? (furnaces.length === 1 && !location.hash ? furnaces[0] : null);
}

async function refresh() {
  try {
    const overview = await get();
    release ??= overview.version;
    if (release !== overview.version) location.reload(); // a wall screen outlives upgrades
    const chosen = chosenAmong(overview.furnaces);
    if (chosen) await page.refresh(chosen.id);
    else showOverview(overview.furnaces);
    [answeredAt, failure, trouble] = [Date.now(), null, overview.trouble];
  } catch (error) {
    failure = error instanceof Refusal ? `Tuyere says: ${error.message}.` : "Tuyere does not answer.";
    console.error(error);
  }
  showAlarms();
}

function showAlarms() {
  const quiet = Date.now() - answeredAt;
  const offline = failure != null || quiet > OFFLINE_AFTER_MS;
  const text = `${failure ?? "Tuyere does not answer."} This page was last updated ${span(quiet / 1000)} ago, and keeps trying.`;
  document.body.classList.toggle("offline", offline);
  show(
    byId("alarms"),
    offline && notice({ tone: "bad", title: "Not updating", text }),
    !offline && trouble.length > 0 && notice({ tone: "bad", title: "Service fault", text: trouble.join("; ") }),
  );
}

// One at a time, so that a slow answer never overwrites a newer one.
const ask = () => (asking = asking.then(refresh));

async function keepAsking() {
  await ask();
  setTimeout(keepAsking, EVERY_MS);
}

page.onchange = ask;
addEventListener("hashchange", ask);
document.addEventListener("visibilitychange", ask);
setInterval(showAlarms, 1000);
keepAsking();
