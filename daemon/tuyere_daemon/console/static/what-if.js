// Asks what the model expects of other set-points, from the last closed hour. An empty field keeps its control.

import { named, OBJECTIVES } from "./advice.js";
import { get, Refusal } from "./api.js";
import { byId, el, row, show, table } from "./dom.js";
import { feedOf, figure, fixed, labelOf, signed, when } from "./words.js";

export class WhatIfPanel {
  #furnace = null;
  #proposed = {};
  #asked = null;

  constructor() {
    byId("what-if").onsubmit = (event) => {
      event.preventDefault();
      this.#propose(Object.fromEntries([...new FormData(event.target)].filter(([, value]) => value !== "")));
    };
    byId("what-if").onreset = () => this.#propose({});
  }

  async show(furnace) {
    if (furnace.id !== this.#furnace?.id) {
      this.#proposed = {};
      byId("what-if").replaceChildren();
    }
    this.#furnace = furnace;
    if (!furnace.model || furnace.prediction?.state === "stopped") {
      [this.#asked, this.#proposed] = [null, {}];
      byId("what-if").replaceChildren();
      show(byId("outcome"), el("p.quiet", furnace.model ? "The furnace is stopped." : "This needs a trained model."));
    } else if (this.#asked !== this.#question()) {
      await this.#ask();
    }
  }

  #question() {
    const { id, last_hour, feed, model } = this.#furnace;
    return JSON.stringify([id, last_hour, feed, model.id, this.#proposed]);
  }

  #propose(settings) {
    this.#proposed = settings;
    this.#ask().catch(() => show(byId("outcome"), el("p.bad", "Tuyere does not answer.")));
  }

  async #ask() {
    const [furnace, proposed] = [this.#furnace, this.#proposed];
    const asked = (this.#asked = this.#question());
    const proposes = Object.keys(proposed).length > 0;
    try {
      const answer = await get(furnace.id, "what-if", proposed);
      if (asked !== this.#asked) return;
      showControls(furnace, answer.settings);
      show(byId("outcome"), proposes ? outcome(furnace, answer) : el("p.quiet.small", "Enter one or more set-points."));
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 400)) {
        this.#asked = null;
        throw error;
      }
      if (asked !== this.#asked) return;
      if (!proposes) byId("what-if").replaceChildren();
      show(byId("outcome"), el(proposes ? "p.bad" : "p.quiet", error.message.replace(/^cannot/, "Cannot")));
    }
  }
}

/** The fields are built once, so that a new hour does not wipe what is being typed. */
function showControls(furnace, settings) {
  const form = byId("what-if");
  const free = Object.entries(settings).filter(([, { derived }]) => !derived);
  if (!form.hasChildNodes()) {
    const rows = free.map(([name, { unit }]) => {
      const label = labelOf(furnace, name);
      return row(named(label, unit), "", el("input", { name, type: "number", step: "any", "aria-label": label }));
    });
    const buttons = el("p", el("button.main", "Evaluate"), el("button", { type: "reset" }, "Clear"));
    form.append(table(["Control", "Last hour", "Try"], rows), buttons);
  }
  free.forEach(([, { current }], at) => show(form.querySelector("tbody").rows[at].cells[1], figure(current)));
}

function outcome(furnace, { time, objective, current, expected, broken, supported, reason }) {
  const { label, digits, unit } = OBJECTIVES[objective];
  const { gain } = expected;
  const sense = objective === "gur" ? 1 : -1;
  const ends = gain && [gain.lower, gain.upper].map((end) => sense * end).sort((one, other) => one - other);
  const feed = feedOf(furnace);
  const change = gain && `${label} ${signed(sense * gain.value, digits)} ${unit}`;
  const levels = (name, before, after, places) => row(`${name}, %`, fixed(before, places), fixed(after, places));
  return [
    el(supported ? "p" : "p.warn", el("b", reason)),
    gain && el(supported ? "p" : "p.quiet", `${change} (90 %: ${ends.map((end) => signed(end, digits)).join(" to ")})`),
    broken.length > 0 && el("p.warn.small", `Beyond: ${broken.join("; ")}`),
    table(
      ["", "As it is", "Expected"],
      [levels(label, current.mean, expected.mean, digits), objective !== "gur" && levels("GUR", current.gur, expected.gur, 2)],
    ),
    el(
      feed.look === "live" ? "p.quiet.small" : "p.warn.small",
      `From the hour ending ${when(time, furnace.timezone)}${feed.look === "live" ? "" : ", which is not the furnace now"}.`,
    ),
  ];
}
