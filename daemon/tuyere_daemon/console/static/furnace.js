// One furnace's page. Its past is fetched again only when it can have changed.

import { showAdvice } from "./advice.js";
import { address, get } from "./api.js";
import { byId, el, notice, show } from "./dom.js";
import { drawGur, drawPhosphorus } from "./forecasts.js";
import { InputsPanel } from "./inputs.js";
import { showModel } from "./model.js";
import { pill, showClock } from "./overview.js";
import { WhatIfPanel } from "./what-if.js";
import { feedOf, fixed, HOUR, labelOf, readingsOf, signed, stateOf, when } from "./words.js";

const ASSAYS_EVERY_MS = 60_000;
const TABLES = ["predictions", "inputs", "assays", "recommendations"];
const DARK = matchMedia("(prefers-color-scheme: dark)");

export class FurnacePage {
  onchange = () => {};
  #inputs = new InputsPanel();
  #whatIf = new WhatIfPanel();
  #id = null;
  #until = null;
  #newest = null;
  #drawn = null;

  constructor() {
    for (const id of ["hours", "horizon"]) byId(id).onchange = () => this.onchange();
    byId("earlier").onclick = () => this.#step(-1);
    byId("later").onclick = () => this.#step(1);
    byId("newest").onclick = () => this.#step(Infinity);
  }

  #step(spans) {
    const until = (this.#until ?? this.#newest) + spans * byId("hours").value * HOUR;
    this.#until = until < this.#newest ? until : null;
    this.onchange();
  }

  async refresh(id) {
    const furnace = await get(id);
    const main = byId("furnace");
    if (id !== this.#id || main.hidden) [this.#id, this.#until, this.#drawn] = [id, null, null];
    [main.hidden, byId("overview").hidden] = [false, true];
    this.#newest = furnace.last_hour ? Date.parse(furnace.last_hour) : Date.now();
    this.#showStanding(furnace);
    showModel(furnace);
    const shown = [furnace.last_hour, furnace.feed, furnace.recommendation?.id, this.#until, byId("hours").value];
    const look = [byId("horizon").value, DARK.matches, innerWidth, innerHeight, Math.floor(Date.now() / ASSAYS_EVERY_MS)];
    const wanted = JSON.stringify([shown, look]);
    if (wanted !== this.#drawn) await this.#showPast(furnace);
    this.#drawn = wanted;
    await this.#whatIf.show(furnace);
  }

  #showStanding(furnace) {
    const feed = feedOf(furnace);
    const state = stateOf(furnace);
    document.title = `${furnace.id}: ${state.title} · Tuyere`;
    byId("furnace").className = feed.look;
    show(
      byId("heading"),
      el("h1", furnace.id),
      pill(state),
      feed.look === "live" && el("span.age.quiet", feed.brief),
      el("a", { href: "#/all" }, "All furnaces"),
    );
    showClock([furnace.timezone]);
    const text = `The charts and inputs end at ${when(this.#until, furnace.timezone)}. Press Newest to return.`;
    show(
      byId("notice"),
      feed.text && notice(feed),
      this.#until != null && notice({ tone: "old", title: "Looking back", text }),
    );
    show(byId("tiles"), furnace.prediction && readingsOf(furnace.prediction).map((each) => tile(furnace, each)));
    byId("later").disabled = byId("newest").disabled = this.#until == null;
  }

  async #showPast(furnace) {
    const hours = Number(byId("hours").value);
    const query = { hours, ...(this.#until != null && { until: new Date(this.#until).toISOString() }) };
    const phosphorus = furnace.tags.find(({ signal }) => signal === "phosphorus");
    byId("phosphorus-panel").hidden = !phosphorus;
    const [predictions, inputs, assays] = await Promise.all([
      get(furnace.id, "predictions", query),
      get(furnace.id, "inputs", query),
      phosphorus ? get(furnace.id, "assays", query) : [],
    ]);
    const end = this.#until ?? this.#newest;
    const current = this.#until == null && feedOf(furnace).look !== "expired";
    const view = { zone: furnace.timezone, start: end - hours * HOUR, end, current, predictions };
    const links = TABLES.map((name) => el("a", { href: address(furnace.id, `${name}.csv`, query) }, name));
    show(byId("exports"), "This span as CSV:", links);
    await Promise.all([
      drawGur(view, inputs, Number(byId("horizon").value)),
      phosphorus && drawPhosphorus(view, assays.filter(({ tag }) => tag === phosphorus.name)),
      showAdvice(furnace),
      this.#inputs.show(furnace, view, inputs),
    ]);
  }
}

function tile(furnace, { title, ahead, digits, value, lower, upper, status, reason, drivers = [] }) {
  const end = Date.parse(furnace.prediction.time) + ahead * HOUR;
  const start = when(end - HOUR, furnace.timezone, furnace.feed === "live" ? "time" : "moment");
  const moved = drivers.map(({ input, effect }) => `${signed(effect, digits + 1)} ${labelOf(furnace, input)}`);
  return el(
    `div.tile.${status}`,
    el("div.caption", title, el("span.quiet", `${start}–${when(end, furnace.timezone, "time")}`)),
    el("div.figure", value == null ? fixed(null) : [el("span.known", fixed(value, digits)), el("small", "%")]),
    lower != null && el("p", el("span.quiet", "90 %: "), `${fixed(lower, digits)} to ${fixed(upper, digits)}`),
    status !== "good" && el("p.status", el("b", status), ` ${reason}`),
    status === "good" && moved.length > 0 && el("p.drivers.quiet.small", { title: moved.join("\n") }, `Driver: ${moved[0]}`),
  );
}
