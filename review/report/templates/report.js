"use strict";
// Text from rules and corpora reaches the page only through `element`, which never parses it as markup.

const data = JSON.parse(document.getElementById("data").textContent);
const readings = new Map(data.tags);
const PAGE = 100;
/** How many of a set's values the list and the tree show. */
const SHOWN_VALUES = 6;
const OUTCOMES = {
  wrong: "Wrong, where another tagger was right",
  right: "Right",
  hopeless: "No tagger was right",
  unjudged: data.hasGold ? "No gold value" : "Examples",
};
const KINDS = {
  choice: { outcomes: OUTCOMES, idle: "It never fired: nothing met it, or other rules took all that did." },
  correction: {
    outcomes: { ...OUTCOMES, wrong: "Broke a right tag", right: "Fixed", hopeless: "Wrong before and after" },
    idle: "It never changed a tag.",
  },
  weight: {
    outcomes: { ...OUTCOMES, wrong: "The runner-up was right", hopeless: "Neither it nor the runner-up was right" },
    idle: "It never decided a word alone, though it may have together with other rules.",
  },
};

const rules = data.rules.map(([line, conditions, actionId, share, comment, record], order) => {
  const [action, reading, kind] = data.actions[actionId];
  const [harm, ifNamed, outcomes] = record ?? [0, [], {}];
  const rule = { order, line, conditions, action, reading, kind, comment, harm, ifNamed, fired: 0, counts: {}, examples: {} };
  for (const [outcome, [count, ...examples]] of Object.entries(outcomes)) {
    rule.fired += count;
    rule.counts[outcome] = count;
    rule.examples[outcome] = examples.map((id) => data.examples[id]);
  }
  rule.outcome = action + share;
  rule.right = rule.counts.right ?? 0;
  rule.judged = rule.fired - (rule.counts.unjudged ?? 0);
  return rule;
});

const FILTERS = {
  all: () => true,
  used: (rule) => rule.fired > 0,
  harmful: (rule) => rule.harm > 0,
  unused: (rule) => rule.fired === 0,
};

const COLUMNS = [
  { name: "Line", key: (rule) => rule.line || Infinity, cell: (rule) => faint(rule.line || "–"), rising: true },
  { name: "Rule", key: (rule) => rule.order, cell: ruleCell, rising: true, hint: "In the order of trying" },
  data.hasTexts && { name: "Fired", key: (rule) => rule.fired, cell: (rule) => number(rule.fired) },
  data.hasGold && {
    name: "Right",
    key: (rule) => (rule.judged ? rule.right / rule.judged : null),
    cell: (rule) => (rule.judged ? percent(rule.right, rule.judged) : ""),
    rising: true,
  },
  data.hasGold && {
    name: "Wrong",
    key: (rule) => rule.counts.wrong ?? 0,
    cell: (rule) => (rule.judged ? number(rule.counts.wrong ?? 0) : ""),
    hint: "The words on which another tagger was right, or that a correction broke",
  },
  data.hasGold && {
    name: "Harm",
    key: (rule) => rule.harm,
    cell: (rule) => (rule.harm ? element("b", { className: "loss" }, number(rule.harm)) : ""),
    hint: "The words that naming another tagger, or dropping a correction or a weight, would gain",
  },
].filter(Boolean);

const state = { view: "list", filter: "all", column: COLUMNS[0], rising: true, shown: PAGE, chosen: null };
/** The rule that each row and each node on show stands for. */
const ruleOf = new WeakMap();

// Small pieces

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  for (const child of children.flat(Infinity)) if (child || child === 0) made.append(child);
  return made;
}

function byId(id) { return document.getElementById(id); }
function faint(text) { return element("span", { className: "faint" }, text); }
function keyword(text) { return element("span", { className: "keyword" }, text); }
function number(count) { return count.toLocaleString("en"); }
function counted(count, noun) { return `${number(count)} ${noun}${count === 1 ? "" : "s"}`; }
function percent(part, whole) { return `${Math.round((100 * part) / whole)} %`; }
function badge(kind, text = kind) { return element("span", { className: `badge ${kind}` }, text); }
function badgeOf(rule) { return rule.harm ? badge("harmful") : data.hasTexts && !rule.fired && badge("unused"); }

/** The text with no more than so many of a set's values. */
function shortened(text, most) {
  const values = text.match(/(?:"(?:\\.|[^"\\])*"|[^",])+/g);
  if (values.length <= most + 1) return text;
  return `${values.slice(0, most).join(",")}, … ${number(values.length - most)} more}`;
}

function tests(conditions, separator, most = SHOWN_VALUES) {
  return conditions.map((id, index) => [
    index > 0 && [" ", keyword("AND"), separator],
    element("span", { className: "test" }, shortened(data.conditions[id][0], most)),
  ]);
}

function ruleText(rule, outcome, [between, last], most = SHOWN_VALUES) {
  if (!rule.conditions.length) return [keyword("ELSE"), " ", shortened(outcome, most)];
  const then = element("span", { className: "test" }, keyword("THEN"), " ", shortened(outcome, most));
  return [keyword("IF"), " ", tests(rule.conditions, between, most), last, then];
}

// Searching

function searchText(rule) {
  const words = Object.values(rule.examples).flatMap((examples) => examples.map((example) => example[3]));
  const parts = [rule.conditions.map((id) => data.conditions[id]), rule.outcome, rule.reading, rule.comment, words];
  return parts.flat(2).join("\n").toLowerCase();
}

/** The rules that pass the filter and hold every term. `Case_1 = dative` is one term, and a number is a line. */
function matchingRules() {
  const query = byId("search").value.normalize().trim().toLowerCase().replace(/\s*(!?=)\s*/g, "\0$1\0");
  const terms = query.split(/\s+/).filter(Boolean).map((term) => {
    if (/^\d+$/.test(term)) return (rule) => rule.line === Number(term);
    // A whole test starts a line, so that `Case_1 = …` does not find `Prev_Case_1 = …`.
    const text = (/^[^\0]+\0/.test(term) ? "\n" : "") + term.replaceAll("\0", " ").trim();
    return (rule) => (rule.searchText ??= `\n${searchText(rule)}`).includes(text);
  });
  return rules.filter((rule) => FILTERS[state.filter](rule) && terms.every((holds) => holds(rule)));
}

// The list

function ruleCell(rule) {
  return [element("code", {}, ruleText(rule, rule.action, [" ", " "])), badgeOf(rule)];
}

function sorted(matching) {
  const { key } = state.column;
  const sign = state.rising ? 1 : -1;
  return [...matching].sort((a, b) => (key(a) === null) - (key(b) === null) || sign * (key(a) - key(b)));
}

function drawList(matching) {
  const rows = matching.slice(0, state.shown).map((rule) => {
    const row = element("tr", { tabIndex: 0 }, COLUMNS.map(({ cell }) => element("td", {}, cell(rule))));
    ruleOf.set(row, rule);
    return row;
  });
  byId("list").tBodies[0].replaceChildren(...rows);
  COLUMNS.forEach((column) => {
    column.header.ariaSort = column === state.column ? (state.rising ? "ascending" : "descending") : null;
  });
}

// The tree

/** Neighbouring rules that start alike share a branch. A tree's rules come children first, and give it back. */
function buildTree(matching) {
  const branch = (condition) => ({ conditions: [condition], children: [], rule: null, fired: 0, harmful: 0 });
  const root = branch(null);
  for (const rule of matching) {
    let node = root;
    for (const condition of rule.conditions.length ? rule.conditions : [null]) {
      const last = node.children.at(-1);
      if (!last || last.rule || last.conditions[0] !== condition) node.children.push(branch(condition));
      node = node.children.at(-1);
      node.fired += rule.fired;
      node.harmful += rule.harm > 0;
    }
    node.rule = rule;
  }
  return root;
}

function drawNode(node, open) {
  // A branch that neither forks nor decides shares a line with the next.
  while (!node.rule && node.children.length === 1) {
    const [only] = node.children;
    node = { ...only, conditions: [...node.conditions, ...only.conditions] };
  }
  const { rule, children } = node;
  const harmfulBelow = node.harmful - (rule?.harm > 0);
  const label = element(
    children.length ? "summary" : "div",
    { className: "node", tabIndex: 0 },
    element("code", {}, node.conditions[0] === null ? keyword("ELSE") : tests(node.conditions, " ")),
    rule && [faint(`→ ${shortened(rule.action.replace("Tagger = ", ""), SHOWN_VALUES)}`), node.fired && !rule.harm ? null : badgeOf(rule)],
    harmfulBelow > 0 && badge("harmful", `${number(harmfulBelow)} harmful below`),
    node.fired > 0 && element("span", { className: "faint total", title: "In this branch" }, counted(node.fired, "decision")),
  );
  if (rule) ruleOf.set(label, rule);
  if (!children.length) return label;
  const details = element("details", { open }, label);
  const fill = () => {
    if (details.children.length > 1) return;
    details.append(element("div", {}, children.map((child) => drawNode(child, open))));
    markChosen();
  };
  if (open) fill();
  else label.addEventListener("click", fill);
  return details;
}

function drawTree(matching) {
  const { children } = buildTree(matching);
  const nodes = children.slice(0, state.shown).map((node) => drawNode(node, matching.length <= PAGE));
  byId("tree").replaceChildren(...nodes);
  return children.length;
}

// One rule

function drawReading(rule) {
  const clauses = rule.conditions.map((id) => data.conditions[id][1]);
  if (!clauses.length) {
    return element("p", {}, `${rule.kind === "choice" ? "Where no earlier rule holds" : "Everywhere"}, ${rule.reading}.`);
  }
  const action = rule.reading[0].toUpperCase() + rule.reading.slice(1);
  if (clauses.length === 1) return element("p", {}, `${action} where ${clauses[0]}.`);
  const ending = (index) => [".", ", and"][clauses.length - 1 - index] ?? ",";
  const items = clauses.map((clause, index) => element("li", {}, clause + ending(index)));
  return [element("p", {}, `${action} where`), element("ul", {}, items)];
}

function drawRecord(rule) {
  if (!rule.fired) return element("p", {}, KINDS[rule.kind].idle);
  const fired = `${rule.kind === "weight" ? "Decisive" : "Fired"} ${counted(rule.fired, "time")}`;
  if (!rule.judged) return element("p", {}, `${fired}.`);
  const parts = ["right", "wrong", "hopeless", "unjudged"].map((outcome) =>
    element("i", { className: outcome, style: `flex: ${rule.counts[outcome] ?? 0}`, title: KINDS[rule.kind].outcomes[outcome] }),
  );
  const [best, right] = rule.ifNamed.find(([, count]) => count === rule.right + rule.harm) ?? [];
  const remedy = rule.kind !== "choice"
    ? `${number(right ?? 0)} of them ${rule.kind === "weight" ? "are right without it" : "were right before"}. Dropping it`
    : `Tagger${best} is right on ${number(right ?? 0)} of them. Naming it`;
  return [
    element("p", {}, `${fired}; right on ${number(rule.right)} of ${counted(rule.judged, "word")} (${percent(rule.right, rule.judged)}).`),
    element("div", { className: "meter" }, parts),
    rule.harm > 0 && element("p", { className: "verdict" }, `${remedy} would gain ${counted(rule.harm, "word")}.`),
  ];
}

function drawExample(rule, [file, token, before, word, after, answers, winner, gold, runnerUp]) {
  const answer = (label, value, taken) => {
    const code = element("code", { className: gold ? (value === gold ? "gain" : "loss") : "" }, value || "–");
    if (readings.has(value)) code.title = readings.get(value);
    return element("span", { className: taken ? "taken" : "" }, `${label} `, code, taken && label.startsWith("Tagger") && " (taken)");
  };
  const place = `${data.files.length > 1 ? `${data.files[file]}, ` : ""}token ${number(token)}`;
  return element(
    "div",
    { className: "example" },
    element("p", { dir: "auto" }, before, " ", element("mark", {}, word), " ", after),
    element(
      "p",
      { className: "answers" },
      answers.map((value, index) => answer(`Tagger${index + 1}`, value, index + 1 === winner)),
      typeof winner === "string" && answer(runnerUp ? "Winner" : "Corrected to", winner, true),
      runnerUp && answer("Runner-up", runnerUp, false),
      gold && answer("Gold", gold, false),
      element("span", {}, place),
    ),
  );
}

function drawDetail(rule) {
  const examples = Object.entries(rule.examples).map(([outcome, kept]) => {
    const total = rule.counts[outcome];
    const count = kept.length < total ? `${kept.length} of ${number(total)}` : total;
    return [element("h3", {}, `${KINDS[rule.kind].outcomes[outcome]} (${count})`), kept.map((example) => drawExample(rule, example))];
  });
  return element(
    "div",
    {},
    element("h2", {}, rule.line ? `Line ${rule.line}` : "The default", badgeOf(rule)),
    data.hasTexts && element("div", { className: "record" }, drawRecord(rule)),
    element("pre", {}, rule.comment && faint(`${rule.comment}\n`), ruleText(rule, rule.outcome, ["\n   ", "\n"], Infinity)),
    drawReading(rule),
    examples,
  );
}

function choose(rule) {
  state.chosen = rule;
  byId("detail").replaceChildren(rule ? drawDetail(rule) : faint("No rule is chosen."));
  byId("detail").scrollTop = 0;
  markChosen();
}

function markChosen() {
  for (const item of document.querySelectorAll("#list tbody tr, .node")) {
    item.ariaCurrent = ruleOf.get(item) === state.chosen ? "true" : null;
  }
}

// Putting it together

function update(changes) {
  Object.assign(state, { shown: PAGE }, changes);
  const matching = matchingRules();
  const ordered = sorted(matching);
  const isList = state.view === "list";
  byId("list").hidden = !isList;
  byId("tree").hidden = isList;
  if (isList) drawList(ordered);
  const lines = isList ? matching.length : drawTree(matching);
  byId("more").hidden = lines <= state.shown;
  byId("empty").hidden = matching.length > 0;
  const all = counted(rules.length, "rule");
  byId("count").textContent = matching.length < rules.length ? `${number(matching.length)} of ${all}` : all;
  for (const button of document.querySelectorAll(".choices button")) {
    button.ariaPressed = button.dataset.view === state.view || button.dataset.filter === state.filter;
  }
  if (state.shown === PAGE) byId("scroller").scrollTop = 0;
  choose(matching.includes(state.chosen) ? state.chosen : (ordered[0] ?? null));
}

function setFilter(filter, button) {
  if (button.closest("#summary")) {
    byId("search").value = "";
    byId("browser").scrollIntoView({ block: "nearest" });
  }
  const worstFirst = filter === "harmful" && { column: COLUMNS.at(-1), rising: false, chosen: null };
  update({ filter, ...worstFirst });
}

function pick(item) {
  const rule = ruleOf.get(item);
  if (!rule) return;
  choose(rule);
  history.replaceState(null, "", `#line-${rule.line}`);
}

function linkedRule() {
  return rules.find((rule) => location.hash === `#line-${rule.line}`);
}

for (const column of COLUMNS) {
  const onclick = () => update({ column, rising: column === state.column ? !state.rising : !!column.rising });
  column.header = element("th", { scope: "col" }, element("button", { onclick, title: column.hint ?? "" }, column.name));
  byId("list").tHead.rows[0].append(column.header);
}
for (const button of document.querySelectorAll("[data-view], [data-filter]")) {
  const { view, filter } = button.dataset;
  button.onclick = () => (view ? update({ view }) : setFilter(filter, button));
}
byId("search").oninput = () => update({});
byId("more").onclick = () => update({ shown: 2 * state.shown });
byId("scroller").addEventListener("focusin", (event) => pick(event.target));
byId("scroller").addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  const items = [...byId(state.view).querySelectorAll("[tabindex]")].filter((item) => item.checkVisibility());
  items[items.indexOf(event.target) + step]?.focus();
  event.preventDefault();
});
addEventListener("hashchange", () => choose(linkedRule() ?? state.chosen));

// The page opens on the rule that most needs a look: the most harmful, or else the busiest.
const foremost = rules.reduce((best, rule) => (best && (rule.harm - best.harm || rule.fired - best.fired) <= 0 ? best : rule), null);
const busiestFirst = data.hasTexts && rules.length > PAGE && { column: COLUMNS[2], rising: false };
update({ chosen: linkedRule() ?? foremost, ...busiestFirst });
