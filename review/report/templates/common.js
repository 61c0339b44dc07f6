"use strict";
// What the report and the workbench share.
// Text from rules and corpora reaches a page only through `element`, which never parses it as markup.

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  for (const child of children.flat(Infinity)) if (child || child === 0) made.append(child);
  return made;
}

function byId(id) { return document.getElementById(id); }
function faint(text) { return element("span", { className: "faint" }, text); }
function number(count) { return count.toLocaleString("en"); }
function counted(count, noun) { return `${number(count)} ${noun}${count === 1 ? "" : "s"}`; }
function exactPercent(share) { return `${(100 * share).toFixed(2)} %`; }

/** A line may break after each feature. In a wrong value, the features that are right are left plain. */
function drawValue(value, gold) {
  const split = (text) => text.split(/(?<=[| ])/);
  const bare = (part) => part.replace(/[| ]$/, "");
  const right = new Set(split(gold ?? "").map(bare));
  const parts = split(value || "–");
  const isPartly = gold && parts.some((part) => !right.has(bare(part)));
  const drawn = parts.map((part) => [isPartly && right.has(bare(part)) ? faint(part) : part, element("wbr")]);
  return element("code", { className: gold && value ? (value === gold ? "gain" : "loss") : "" }, drawn);
}

/** Each of `values` is a label, a value, whether it was taken, and any note. Under them, each tag is spelt out. */
function drawValues(values, gold, readings, place) {
  const all = gold ? [...values, ["Gold", gold]] : values;
  const drawn = all.map(([label, value, isTaken, note]) => element("span", { className: isTaken ? "taken" : "" }, `${label} `, drawValue(value, gold), note));
  const tags = [...new Set(all.map(([, value]) => value))].filter((tag) => readings.get(tag));
  const spelt = tags.map((tag) => [element("dt", {}, tag), element("dd", {}, readings.get(tag))]);
  return [
    element("p", { className: "answers" }, drawn, element("span", {}, place)),
    spelt.length > 0 && element("dl", { className: "readings" }, spelt),
  ];
}

/** What a page shows is in its address, after the #, so that Back, reloading and links all work. */
const address = {
  read() {
    return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  },
  /** Change some parts, and take away those that are empty. Without `replace`, Back undoes it. */
  note(changes, { replace = true } = {}) {
    const parts = Object.entries({ ...this.read(), ...changes }).filter(([, value]) => value || value === 0);
    const hash = `#${new URLSearchParams(parts)}`;
    if (hash !== (location.hash || "#")) history[replace ? "replaceState" : "pushState"](null, "", hash);
  },
  /** As `note`, and then show what the address says. */
  go(changes, { replace = false } = {}) {
    this.note(changes, { replace });
    this.show();
  },
  onChange(show) {
    this.show = show;
    addEventListener("popstate", () => show());
  },
};
