// The live model, and how its published estimates have done.

import { byId, el, row, show, table } from "./dom.js";
import { capital, figure, labelOf, NOTHING, signed, when } from "./words.js";

// Where the alerts fire, and how many outcomes they wait for.
const [ENOUGH, LEAST_SKILL, LEAST_COVERAGE, FAR_SIGMAS] = [72, -0.1, 0.75, 3];

export function showModel(furnace) {
  const { model, timezone } = furnace;
  const drifted = Object.entries(furnace.drift).filter(([, sigmas]) => Math.abs(sigmas) >= FAR_SIGMAS);
  const scored = Object.entries(furnace.quality);
  const trained = model && `${when(model.span.from, timezone, "date")} to ${when(model.span.until, timezone, "date")}`;
  show(byId("model-name"), model && `${model.id}${model.pinned ? ", pinned" : ""}`);
  show(
    byId("model"),
    !model && el("p.warn", el("b", "Untrained. "), "Estimates only carry recent measurements forward, until a model is trained."),
    furnace.failing_jobs.includes("retraining") && el("p.bad", "Retraining is failing: see the daemon's log."),
    scored.length > 0 && table(["Last 7 days", "Hours", "Mean error", "Skill", "Coverage"], scored.map((each) => scores(furnace, ...each))),
    scored.length > 0 && el("p.quiet.small", "Skill is how much smaller the error is than from repeating the last measurement. Coverage should be near 90 %."),
    model && el("p.quiet.small", `Trained on ${model.span.hours} running hours, ${trained}.`),
    drifted.length > 0 && el("p.warn.small", `Far from training: ${drifted.map(([tag, sigmas]) => `${labelOf(furnace, tag)} ${signed(sigmas, 1)} σ`).join(", ")}`),
  );
}

function scores(furnace, target, { count, mae, skill, coverage }) {
  const judged = (text, poor) => (count >= ENOUGH && poor ? el("b.bad", `${text} low`) : text);
  const horizon = /^gur_(\d)h$/.exec(target);
  const cells = row(
    horizon ? `GUR +${horizon[1]} h` : capital(target === "phosphorus" ? target : labelOf(furnace, target)),
    count,
    mae == null ? NOTHING : mae >= 10 ? figure(mae) : mae.toPrecision(2),
    skill == null ? NOTHING : judged(`${signed(100 * skill, 0)} %`, skill < LEAST_SKILL),
    coverage == null ? NOTHING : judged(`${Math.round(100 * coverage)} %`, coverage < LEAST_COVERAGE),
  );
  if (count < ENOUGH) Object.assign(cells, { className: "quiet", title: "Too few hours to judge by" });
  return cells;
}
