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

const rules = data.rules.map(([place, conditions, actionId, share, comment, record], order) => {
  const [action, reading, kind] = data.actions[actionId];
  const [harm, edit, outcomes, words] = record ?? [0, null, {}, []];
  const [line, name = "", file = ""] = [place].flat();
  const rule = { order, line, name, file, conditions, action, reading, kind, share, comment, harm, edit, words, fired: 0, below: 0, counts: {}, examples: {} };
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

// A node of a tree is at work wherever one below it decides.
if (data.isTree) {
  const nodes = new Map(rules.map((rule) => [rule.conditions.join(), rule]));
  for (const { conditions, fired } of rules.filter((rule) => rule.fired)) {
    for (let depth = 1; depth < conditions.length; depth++) {
      const above = nodes.get(conditions.slice(0, depth).join());
      if (above) above.below += fired;
    }
  }
}

// A link names a rule by its name, or else by what it says, since in a later report its line may hold another.
const linked = new Map();
for (const rule of rules) {
  const text = [...rule.conditions.map((id) => data.conditions[id][0]), rule.action].join("\n");
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (hash * 131 + text.charCodeAt(index)) % 68719476731;
  rule.id = rule.name || hash.toString(36);
  while (linked.has(rule.id)) rule.id += "-";
  linked.set(rule.id, rule);
}

const hasIncludes = rules.some((rule) => rule.file);

const FILTERS = {
  all: () => true,
  used: (rule) => rule.fired + rule.below > 0,
  harmful: (rule) => rule.harm > 0,
  unused: (rule) => rule.fired + rule.below === 0,
};

const COLUMNS = [
  { name: "Line", key: (rule) => (hasIncludes ? rule.order : rule.line || Infinity), cell: (rule) => faint(`${rule.file && `${rule.file}:`}${rule.line || "–"}`), rising: true },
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
    hint: "What naming another tagger, or dropping a correction or a weight, would gain",
  },
].filter(Boolean);

/** The column that the list is sorted by until another is picked. A long list has the busiest rules first. */
const FIRST_COLUMN = data.hasTexts && rules.length > PAGE ? COLUMNS[2] : COLUMNS[0];
/** What is on show. All but the last two come from the address. */
const state = { view: "list", filter: "all", column: FIRST_COLUMN, rising: true, query: "", chosen: null, shown: PAGE, key: null };
/** The rule that each row and each node on show stands for. */
const ruleOf = new WeakMap();

// Small pieces

function keyword(text) { return element("span", { className: "keyword" }, text); }
function percent(part, whole) { return `${Math.round((100 * part) / whole)} %`; }
function badge(kind, text = kind) { return element("span", { className: `badge ${kind}` }, text); }
function badgeOf(rule) { return rule.harm ? badge("harmful") : data.hasTexts && FILTERS.unused(rule) && badge("unused"); }
function badgesOf(rule) { return [rule.kind === "correction" && badge("correction"), badgeOf(rule), searchBadges(rule)]; }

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

function wordsOf(text) {
  const words = text.toLowerCase().match(/[\p{L}\p{M}\p{N}_-]+/gu) ?? [];
  return words.flatMap((word) => (word.includes("_") ? [word, ...word.split("_")] : word));
}

/** The words of a test or an action, and of what its tags mean. `N` means "noun (N)" in its reading. */
function mentionedIn([text, reading]) {
  const bare = text.replace(/ (NOT |IN |OR |AND |MATCHES )+/g, " ");
  const meanings = /Tag(?!ger)|XPOS|Candidates/.test(text) ? bare.split(/[\s{},"]+/).map((tag) => readings.get(tag) ?? "") : [];
  const categories = text.includes("POS") ? (reading.match(/\p{L}+(?= \(\S\))/gu) ?? []) : [];
  return wordsOf([bare, ...meanings, ...categories].join(" "));
}

function mentions(rule, term) {
  const parts = [...rule.conditions.map((id) => data.conditions[id]), (rule.own ??= [rule.action, rule.reading])];
  const isIn = (part) => {
    // A whole test does not find one that ends alike, as `Prev_Case_1 = …` does.
    if (term.includes(" ")) return ` ${part[0].toLowerCase().replace(/[()"]/g, "")} `.includes(` ${term} `);
    return (part.words ??= new Set(mentionedIn(part))).has(term);
  };
  return parts.some(isIn) || wordsOf(`${rule.comment} ${rule.name}`).includes(term) || rule.file.toLowerCase() === term;
}

const wordNumbers = new Map(data.words.map((word, index) => [word, index]));

function timesOn({ words }, term) {
  const wanted = wordNumbers.get(term);
  if (wanted !== undefined) for (let index = 0; index < words.length; index += 2) if (words[index] === wanted) return words[index + 1];
  return 0;
}

/** `Case_1 = dative` is one term. */
function termsOf(query) {
  const joined = query.normalize().trim().toLowerCase().replace(/(?<=\S)\s*(!?=)\s*(?=\S)/g, "\0$1\0");
  return joined.split(/\s+/).filter(Boolean).map((term) => term.replaceAll("\0", " ").replace(/"(.+)"$/, "$1"));
}

/** A term finds a rule by a whole word that it fired on or that it mentions, or by its line. */
function matchingRules() {
  const terms = termsOf(state.query);
  const finds = (rule, term) => String(rule.line) === term || timesOn(rule, term) || mentions(rule, term);
  return rules.filter((rule) => FILTERS[state.filter](rule) && terms.every((term) => finds(rule, term)));
}

/** For each term that is a word of the text: whether the rule fired on it, or only mentions it. */
function searchBadges(rule) {
  return termsOf(state.query).filter((term) => wordNumbers.has(term) && String(rule.line) !== term).map((term) => {
    const times = timesOn(rule, term);
    return times ? badge("found", `${number(times)}× on “${term}”`) : badge("mention", `only mentions “${term}”`);
  });
}

// The list

function ruleCell(rule) {
  return [rule.name && element("strong", {}, `${rule.name} `), element("code", {}, ruleText(rule, rule.action, [" ", " "])), badgesOf(rule)];
}

function sorted(matching) {
  const { key } = state.column;
  const sign = state.rising ? 1 : -1;
  return [...matching].sort((a, b) => (key(a) === null) - (key(b) === null) || sign * (key(a) - key(b)));
}

/** The rule that the address names must be on show. */
function showAtLeast(index) {
  while (address.read().rule && state.shown <= index) state.shown *= 2;
}

function drawList(matching) {
  showAtLeast(matching.indexOf(state.chosen));
  const rows = matching.slice(0, state.shown).map((rule) => {
    const row = element("tr", { tabIndex: -1 }, COLUMNS.map(({ cell }) => element("td", {}, cell(rule))));
    COLUMNS.forEach(({ name }, index) => (row.cells[index].dataset.name = name));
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
    { className: "node", tabIndex: -1 },
    element("code", {}, node.conditions[0] === null ? keyword("ELSE") : tests(node.conditions, " ")),
    rule && [faint(`→ ${shortened(rule.action.replace("Tagger = ", ""), SHOWN_VALUES)}`), badgesOf(rule)],
    harmfulBelow > 0 && badge("harmful", `${number(harmfulBelow)} harmful below`),
    node.fired > 0 && element("span", { className: "faint total", title: "In this branch" }, counted(node.fired, "decision")),
  );
  if (rule) ruleOf.set(label, rule);
  if (!children.length) return label;
  const details = element("details", {}, label);
  details.holds = (wanted) => holds({ children }, wanted);
  details.unfold = () => {
    if (details.children.length === 1) details.append(element("div", {}, children.map((child) => drawNode(child, open))));
    details.open = true;
  };
  label.onclick = (event) => {
    event.preventDefault();
    if (details.open) details.open = false;
    else details.unfold();
  };
  if (open) details.unfold();
  return details;
}

function holds(node, rule) {
  return node.rule === rule || node.children.some((child) => holds(child, rule));
}

function drawTree(matching) {
  const { children } = buildTree(matching);
  showAtLeast(children.findIndex((node) => holds(node, state.chosen)));
  const nodes = children.slice(0, state.shown).map((node) => drawNode(node, matching.length <= PAGE));
  byId("tree").replaceChildren(...nodes);
  return children.length;
}

function unfoldTo(rule) {
  let details = byId("tree");
  while ((details = [...details.children].find((each) => each.holds?.(rule)))) {
    details.unfold();
    details = details.lastChild;
  }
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
  if (!rule.fired && rule.below) return element("p", {}, `The nodes below it made all ${counted(rule.below, "decision")} in its branch.`);
  if (!rule.fired) return element("p", {}, KINDS[rule.kind].idle);
  const fired = `${rule.kind === "weight" ? "Decisive" : "Fired"} ${counted(rule.fired, "time")}`;
  if (!rule.judged) return element("p", {}, `${fired}.`);
  const parts = ["right", "wrong", "hopeless", "unjudged"].map((outcome) =>
    element("i", { className: outcome, style: `flex: ${rule.counts[outcome] ?? 0}`, title: KINDS[rule.kind].outcomes[outcome] }),
  );
  return [
    element("p", {}, `${fired}; right on ${number(rule.right)} of ${counted(rule.judged, "word")} (${percent(rule.right, rule.judged)}).`),
    element("div", { className: "meter" }, parts),
    rule.harm > 0 && element("p", { className: "verdict" }, verdict(rule)),
  ];
}

function verdict({ edit: [tagger, gains], harm }) {
  const remedy = tagger ? `Naming ${data.names[tagger - 1]}` : "Dropping it";
  if (data.hasWeights) return `By its own decisions, ${remedy[0].toLowerCase()}${remedy.slice(1)} gains ${counted(harm, "word")}. Other rules may change that.`;
  const ofTags = gains.filter(([layer]) => layer !== "Lemma");
  if (ofTags.length <= 1) return `${remedy} would gain ${counted(harm, ofTags.length ? "word" : "lemma")}.`;
  return `${remedy} would ${ofTags.map(([layer, count]) => `${count > 0 ? "gain" : "lose"} ${number(Math.abs(count))} in ${layer}`).join(", ")}.`;
}

function drawToken([file, token, before, word, after], values, gold) {
  const place = `${data.files.length > 1 ? `${data.files[file]}, ` : ""}token ${number(token)}`;
  const sentence = element("p", { dir: "auto" }, before, " ", element("mark", {}, word), " ", after);
  return element("div", { className: "example" }, sentence, drawValues(values, gold, readings, place));
}

function drawExample(example) {
  const [answers, winner, gold, runnerUp] = example.slice(5);
  const values = answers.map((value, index) => [data.names[index], value, index + 1 === winner, index + 1 === winner && " (taken)"]);
  if (typeof winner === "string") values.push([runnerUp ? "Winner" : "Corrected to", winner, true]);
  if (runnerUp) values.push(["Runner-up", runnerUp]);
  return drawToken(example, values, gold);
}

function drawKind([feature, title, count, agreed, tokens]) {
  const meter = element("span", { className: "meter" }, element("i", { className: "won", style: `width: ${(100 * count) / data.kinds[0][2]}%` }));
  const note = agreed > 0 && data.names.length > 1 && element("small", {}, `the taggers agree on ${number(agreed)}`);
  const examples = tokens.map((token) => {
    const [said, merged, gold] = token.slice(5);
    return drawToken(token, [...said.map((value, index) => [data.names[index], value]), ["Merged", merged, true]], gold);
  });
  return element("details", {}, element("summary", {}, element("span", {}, faint(`${feature}: `), title, note), meter, element("b", {}, number(count))), examples);
}

function drawDetail(rule) {
  const examples = Object.entries(rule.examples).map(([outcome, kept]) => {
    const total = rule.counts[outcome];
    const count = kept.length < total ? `${kept.length} of ${number(total)}` : total;
    return [element("h3", {}, `${KINDS[rule.kind].outcomes[outcome]} (${count})`), kept.map(drawExample)];
  });
  return element(
    "div",
    {},
    element("h2", {}, title(rule), badgesOf(rule)),
    data.hasTexts && element("div", { className: "record" }, drawRecord(rule)),
    element("pre", {}, rule.comment && faint(`${rule.comment}\n`), ruleText(rule, rule.outcome, ["\n   ", "\n"], Infinity)),
    drawReading(rule),
    rule.share && element("p", { className: "faint share" }, `The ${rule.share.trim()} in its text is how often it was right when it was learned. That was not measured here.`),
    examples,
  );
}

function title({ line, name, file }) {
  if (!line) return "The default";
  return `${name ? `${name}, line` : "Line"} ${line}${file && ` of ${file}`}`;
}

function items() {
  return [...byId(state.view).querySelectorAll("tbody tr, .node")];
}

/** Only one item is a stop for the Tab key, so that the next Tab reaches the rule's detail. */
function drawChosen(isGone) {
  const { chosen } = state;
  const missing = isGone ? "The rule that this link names is not in this report. It has been changed or removed." : "No rule is chosen.";
  byId("detail").replaceChildren(chosen ? drawDetail(chosen) : element("p", { className: isGone ? "verdict" : "faint" }, missing));
  byId("detail").scrollTop = 0;
  const own = items().find((item) => ruleOf.get(item) === chosen && item.checkVisibility());
  for (const item of items()) Object.assign(item, { ariaCurrent: item === own ? "true" : null, tabIndex: -1 });
  const stop = own ?? items()[0];
  if (stop) stop.tabIndex = 0;
  return own;
}

// Putting it together

function drawRules(matching) {
  const isList = state.view === "list";
  byId("list").hidden = !isList;
  byId("tree").hidden = isList;
  if (isList) drawList(sorted(matching));
  const lines = isList ? matching.length : drawTree(matching);
  byId("more").hidden = lines <= state.shown;
  byId("empty").hidden = matching.length > 0;
  const all = counted(rules.length, "rule");
  byId("count").textContent = matching.length < rules.length ? `${number(matching.length)} of ${all}` : all;
  for (const button of document.querySelectorAll(".choices button")) {
    button.ariaPressed = button.dataset.view === state.view || button.dataset.filter === state.filter;
  }
}

/** Earlier reports linked to a line, as in `#line-24`. */
function linkedRule() {
  const line = /^#line-(\d+)$/.exec(location.hash)?.[1];
  const { rule: id } = address.read();
  return { isNamed: Boolean(line || id), rule: line ? rules.find((rule) => !rule.file && rule.line === Number(line)) : linked.get(id) };
}

/** Show what the address says. With no rule named, that is the most harmful one, or else the busiest. */
function show() {
  const { view, filter, sort, q = "" } = address.read();
  const column = COLUMNS.find(({ name }) => name === sort?.replace(/^-/, ""));
  Object.assign(state, {
    view: view === "tree" ? "tree" : "list",
    filter: data.hasTexts && Object.hasOwn(FILTERS, filter) ? filter : "all",
    column: column ?? FIRST_COLUMN,
    rising: column ? sort[0] !== "-" : Boolean(FIRST_COLUMN.rising),
    query: q,
  });
  if (byId("search").value !== q) byId("search").value = q;
  const matching = matchingRules();
  const { isNamed, rule } = linkedRule();
  if (rule && !matching.includes(rule)) return address.go({ filter: null, q: null }, { replace: true });
  if (rule && !address.read().rule) history.replaceState(null, "", `#rule=${rule.id}`);
  const foremost = (best, each) => (best && (each.harm - best.harm || each.fired - best.fired) <= 0 ? best : each);
  state.chosen = isNamed ? rule : matching.reduce(foremost, null);

  const key = JSON.stringify([view, filter, sort, q]);
  const isDrawn = key === state.key && (!rule || state.view === "tree" || items().some((item) => ruleOf.get(item) === rule));
  if (!isDrawn) {
    Object.assign(state, { key, shown: PAGE });
    drawRules(matching);
    byId("scroller").scrollTop = 0;
  }
  if (rule && state.view === "tree") unfoldTo(rule);
  const item = drawChosen(isNamed && !rule);
  if (rule) item?.scrollIntoView({ block: "nearest" });
}

function setFilter(filter, button) {
  const isShortcut = button.closest("#summary");
  address.go({ filter, rule: null, ...(isShortcut && { q: null }), ...(filter === "harmful" && { sort: "-Harm" }) });
  if (isShortcut) byId("browser").scrollIntoView({ block: "nearest" });
}

function pick(item, replace) {
  const rule = ruleOf.get(item);
  if (rule) address.go({ rule: rule.id }, { replace });
}

/** The item that an arrow key leads to. In the tree, the right and left ones also unfold and fold. */
function neighbour(item, key) {
  const visible = items().filter((each) => each.checkVisibility());
  const details = item.matches("summary") && item.parentElement;
  const step = (by) => visible[visible.indexOf(item) + by];
  if (key === "ArrowRight" && details && !details.open) details.unfold();
  else if (key === "ArrowLeft" && details?.open) details.open = false;
  else if (key === "ArrowRight") return details && step(1);
  else if (key === "ArrowLeft") return (details || item).parentElement.closest("details")?.firstChild;
  else return { ArrowDown: step(1), ArrowUp: step(-1), Home: visible[0], End: visible.at(-1) }[key];
}

for (const column of COLUMNS) {
  const onclick = () => address.go({ sort: ((column === state.column ? !state.rising : column.rising) ? "" : "-") + column.name });
  column.header = element("th", { scope: "col" }, element("button", { onclick, title: column.hint ?? "" }, column.name));
  byId("list").tHead.rows[0].append(column.header);
}
for (const button of document.querySelectorAll("[data-view], [data-filter]")) {
  const { view, filter } = button.dataset;
  button.onclick = () => (view ? address.go({ view }) : setFilter(filter, button));
}
// Back undoes a whole search, and not each of its letters.
byId("search").oninput = ({ target }) => address.go({ q: target.value, rule: null }, { replace: Boolean(state.query && target.value) });
byId("more").onclick = () => {
  state.shown *= 2;
  drawRules(matchingRules());
  drawChosen(linkedRule().isNamed && !state.chosen);
};
byId("scroller").addEventListener("click", ({ target }) => pick(target.closest("tbody tr, .node"), false));
byId("scroller").addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!target.matches("tbody tr, .node") || event.altKey || !/^(Arrow|Home|End|Enter)/.test(key)) return;
  event.preventDefault();
  const next = key === "Enter" ? target : neighbour(target, key);
  if (!next) return;
  pick(next, true);
  (key === "Enter" ? byId("detail") : next).focus();
});
byId("detail").addEventListener("keydown", ({ key }) => key === "Escape" && items().find((item) => item.tabIndex === 0)?.focus());
if (data.hasTexts) byId("unused").textContent = counted(rules.filter(FILTERS.unused).length, "unused rule");
document.querySelector("#kinds > div")?.append(...data.kinds.map(drawKind));
address.onChange(show);
show();
