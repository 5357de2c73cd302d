// Everything on the page is built here from text nodes, so a label is never read as markup.

export const byId = (id) => document.getElementById(id);

/** el("p.quiet.small", {title: "…"}, "text", child). Children that are null or false are left out. */
export function el(name, ...parts) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...present(parts));
  return node;
}

/** Leaves unchanged children alone, so that updates disturb no click, focus or selection. */
export function show(parent, ...parts) {
  const fresh = present(parts).map((part) => (part instanceof Node ? part : document.createTextNode(part)));
  const old = [...parent.childNodes];
  if (old.length !== fresh.length) return parent.replaceChildren(...fresh);
  fresh.forEach((node, at) => node.isEqualNode(old[at]) || old[at].replaceWith(node));
}

export const row = (...cells) => el("tr", cells.map((cell) => el("td", cell)));

export const table = (headings, rows) =>
  el("table", el("thead", el("tr", headings.map((text) => el("th", text)))), el("tbody", rows));

export const notice = ({ tone, title, text }) => el(`div.notice.tone-${tone}`, el("b", title), " ", el("span", text));

const present = (parts) => parts.flat(2).filter((part) => part != null && part !== false);
