const PATIENCE_MS = 20_000;

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export function address(furnace, what = "", query = {}) {
  const path = ["api/furnaces", furnace && encodeURIComponent(furnace), what].filter(Boolean).join("/");
  return `${path}?${new URLSearchParams(query)}`;
}

export async function get(...where) {
  const response = await fetch(address(...where), { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (response.status === 401) location.reload();
  const content = await response.json();
  if (!response.ok) throw new Refusal(content.error, response.status);
  return content;
}
