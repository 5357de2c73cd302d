// Raw against cleaned inputs, with the reason for each difference. A row chooses the tag that is drawn.

import { named } from "./advice.js";
import { dots, draw, line, series, timeAxis, withGaps } from "./charts.js";
import { byId, el, row, show, table } from "./dom.js";
import { figure, HOUR, unitOf, when } from "./words.js";

const REASONS = {
  missing: "missing",
  implausible: "outside plausible limits",
  analyser: "analyser fault",
  outlier: "beyond 3 sigma",
  frozen: "frozen",
};
const worded = (reason) => REASONS[reason] ?? reason;
const faults = ({ reason }) => reason.filter(Boolean).length;

export class InputsPanel {
  #chosen = new Map();

  show(furnace, view, past) {
    const { time, inputs } = past;
    const troubled = (input) => Number(Boolean(input.reason.at(-1))) * time.length + faults(input);
    const ordered = time.length ? [...inputs].sort((one, other) => troubled(other) - troubled(one)) : [];
    const chosen = ordered.find(({ tag }) => tag === this.#chosen.get(furnace.id)) ?? ordered[0] ?? inputs[0];
    const hour = time.length ? when(time.at(-1), furnace.timezone, "time") : "";
    show(byId("input-name"), [chosen.label, unitOf(chosen.unit)].filter(Boolean).join(", "));
    show(byId("inputs"), table(["Tag", `Raw, ${hour}`, "Cleaned", "Replaced or missing in this span"], ordered.map((each) => summary(each, each === chosen))));
    byId("inputs").onclick = ({ target }) => {
      const clicked = target.closest("tbody tr");
      if (!clicked) return;
      this.#chosen.set(furnace.id, ordered[clicked.sectionRowIndex].tag);
      this.show(furnace, view, past);
    };
    return drawInput(view, time, chosen);
  }
}

function summary({ label, unit, raw, clean, reason }, isChosen) {
  const counts = [...new Set(reason.filter(Boolean))].map((why) => `${reason.filter((each) => each === why).length} h ${worded(why)}`);
  const latest = reason.at(-1);
  const cells = row(
    el("button", named(label, unit)),
    figure(raw.at(-1)),
    latest ? el("b.warn", figure(clean.at(-1))) : figure(clean.at(-1)),
    [latest && el("b.warn", `Latest hour ${worded(latest)}. `), el("span.quiet", counts.join(", "))],
  );
  if (isChosen) cells.className = "chosen";
  return cells;
}

function drawInput(view, time, { raw, clean, reason }) {
  const points = (values) => time.map((hour, at) => ({ x: Date.parse(hour), y: values[at], note: reason[at] && worded(reason[at]) }));
  const [measured, cleaned, node] = [points(raw), points(clean), byId("input-chart")];
  const traces = [
    series("Cleaned", view.zone, withGaps(cleaned), figure, line("forecast", 0.11)),
    series("Raw", view.zone, measured.filter(({ note }) => !note), figure, dots("text", time.length > 200 ? 0.15 : 0.3)),
    series("Raw, refused", view.zone, measured.filter(({ note }) => note), figure, dots("bad", 0.6, { symbol: "x" })),
    series("Held or filled", view.zone, cleaned.filter(({ note }) => note), figure, dots("warn", 0.5, { symbol: "diamond" })),
  ];
  return draw(node, traces, { xaxis: timeAxis(node, view.zone, view.start, view.end + HOUR / 2) });
}
