const PAGE = 25;
const FILTERS = ["show", "style", "response", "move", "reason", "low", "high", "search"];
// Each tab's route, title and filters, and how it draws what the route returns.
const TABS = {
  replies: { title: "Replies", filters: FILTERS, draw: drawReplies },
  wordings: { title: "Wordings", filters: ["style", "search"], draw: drawWordings },
  corrections: { title: "Corrections", filters: [], draw: drawCorrections },
  figures: { title: "Results", filters: ["style"], draw: drawFigures },
};
const NAMES = { banned_wordings: "Banned wording", banned_moves: "Banned move", pins: "Pin" };

// The address holds the place, so that a reload comes back to it. Searches stay out of the browser's history.
const place = {
  ...Object.fromEntries(FILTERS.map((name) => [name, ""])), tab: "replies", show: "sentences", start: 0, at: 0,
  ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))),
};
if (!Object.hasOwn(TABS, place.tab)) place.tab = "replies";
place.at = Number(place.at) || 0;
const undos = kept.get("undos");
let server, facets, data, rows = [], turn = Promise.resolve(), pinRow, fading;

// One thing at a time, so that a key pressed early acts on the row that it was meant for.
function queued(work) {
  turn = turn.then(work).catch((error) => say(error.message, true));
}

function say(text, failed = false) {
  $("said").textContent = text;
  $("toast").hidden = false;
  $("toast").classList.toggle("failed", failed);
  $("undo").hidden = failed || !undos.length;
  clearTimeout(fading);
  if (!failed) fading = setTimeout(() => ($("toast").hidden = true), 10000);
}

const styles = () => [...new Set([...(place.tab === "wordings" ? [] : facets.style), ...server.styles])];
const currentStyle = () => (place.tab === "replies" || styles().includes(place.style) ? place.style : styles()[0]);
const query = () => ({ ...Object.fromEntries(TABS[place.tab].filters.map((name) => [name, place[name]])), style: currentStyle() });

async function load(changes = {}, focus = false) {
  const before = { ...place };
  Object.assign(place, changes);
  try {
    data = await call(place.tab, { ...query(), start: place.start });
  } catch (error) {
    if (error instanceof Gone) throw (Object.assign(place, before), error);
    data = error;
  }
  drawFilters();
  draw(focus);
}

function drawFilters() {
  const { tab } = place;
  Object.keys(TABS).forEach((name, number) => ($("tabs").children[number].ariaCurrent = name === tab));
  options("style", tab === "replies" ? facets.style : styles(), tab === "replies" && "All");
  for (const name of ["response", "move", "reason"]) options(name, facets[name], "All", name === "response" ? String : words);
  for (const name of FILTERS) {
    if ($(name) !== document.activeElement) $(name).value = name === "style" ? currentStyle() : place[name];
    $(name).parentElement.hidden = !TABS[tab].filters.includes(name);
  }
}

function draw(focus) {
  focus ||= $("view").contains(document.activeElement);
  rows = [];
  fill("view", data instanceof Error ? h("p.card.empty", {}, data.message) : TABS[place.tab].draw());
  const { search, ...shareable } = place;
  history.replaceState(null, "", "#" + new URLSearchParams(Object.entries(shareable).filter(([, value]) => value)));
  const current = $("view").querySelector("li[aria-current=true]"), here = current?.querySelector(".here");
  if (here) here.parentElement.scrollTop = here.offsetTop + here.offsetHeight + 50 - here.parentElement.clientHeight;
  if (focus) current?.focus({ preventScroll: true }), current?.scrollIntoView({ block: "nearest" });
}

// A list with one current row, which the keys act on. `actions` gives a row's buttons, by their keys.
function list(items, content, actions, empty) {
  rows = items.map(actions);
  place.at = Math.max(0, Math.min(place.at, items.length - 1));
  const row = (item, number) => {
    const current = number === place.at;
    const choose = () => current || queued(() => ((place.at = number), draw(true)));
    const buttons = current && Object.entries(rows[number]).map(([key, action]) => action &&
      h("button", { ariaPressed: action.on ?? null, onclick: () => queued(action.run) }, action.label, h("kbd", { ariaHidden: true }, key)));
    return h("li.stack", { tabIndex: current ? 0 : -1, ariaCurrent: current, onclick: choose },
      content(item, current), buttons && h("p.line", {}, buttons));
  };
  return items.length ? h("ol.card.rows", {}, items.map(row)) : h("p.card.empty", {}, empty);
}

function pager(first, count, total) {
  const button = (label, by, disabled) => h("button", { disabled, onclick: () => queued(() => turnPage(by, 0)) }, label);
  return total > 0 && h("p.line.spread", {},
    h("span.faint", { id: "count" }, `${first + 1}–${first + count} of ${total.toLocaleString("en")}`,
      h("span.keys", {}, " · ↓ ↑ or j k move, / searches, u undoes")),
    h("span.line", {}, button("Previous", -1, !first), button("Next", 1, first + count >= total)));
}

async function turnPage(by, at) {
  const isReplies = place.tab === "replies", first = isReplies ? data.first : Number(place.start);
  const total = isReplies ? data.total : place.tab === "wordings" ? matchingWordings().length : 0;
  if (by < 0 ? !first : first + PAGE >= total) return;
  const start = !isReplies ? first + by * PAGE : by < 0 ? data.previous : data.rows.at(-1).number + 1;
  await load({ start, at }, true);
}

async function step(by) {
  if (!rows[place.at + by]) return rows.length && turnPage(by, by < 0 ? PAGE : 0);
  place.at += by;
  draw(true);
}

async function save(edit, done) {
  try {
    const { undo } = await call("edit", {}, edit);
    undos.push({ undo, done, place: { ...place } });
  } catch (error) {
    throw new Error(`Not saved. ${error.message}`);
  }
  kept.set("undos", undos.slice(-200));
  say(done);
  await load({}, true);
}

async function undo() {
  if (!undos.length) return say("There is nothing to undo.");
  await call("edit", {}, undos.at(-1).undo);
  const last = undos.pop();
  kept.set("undos", undos.slice(-200));
  say(`Undone: ${last.done}`);
  await load(last.place, true);
}

function banning(row, style, wording) {
  const toggle = (kind, subject, noun) => ({
    label: `${row[kind] ? "Allow" : "Ban"} ${noun}`,
    run: () => save({ kind, style, subject, remove: row[kind] }, `${row[kind] ? "Allowed" : "Banned"} the ${noun} “${subject}”`),
  });
  return { w: toggle("banned_wordings", wording, "wording"), m: row.move && toggle("banned_moves", row.move, "move") };
}

const banTags = (row) => [row.banned_wordings && tag("wording banned", "bad"), row.banned_moves && tag("move banned", "bad")];

function replyActions(row) {
  const edit = { style: row.style, subject: row.message, reply: row.reply, whole: row.whole };
  const mark = (kind, label) => row.reply && { label, on: row.mark === kind, async run() {
    await save({ ...edit, kind }, `Marked ${kind}: “${row.reply}”`);
    if (data.rows?.[place.at]?.number === row.number) await step(1);
  } };
  const unpin = { kind: "pins", style: row.style, subject: row.message, remove: true };
  return {
    g: mark("good", "Good"),
    b: mark("bad", "Bad"),
    c: row.mark && { label: "Clear mark", run: () => save({ ...edit, kind: row.mark, remove: true }, `Unmarked “${row.reply}”`) },
    ...(row.reply && !row.whole && row.move !== "pinned" && banning(row, row.style, row.wording)),
    p: row.message && { label: row.pin ? "Change pin" : "Pin a reply", run: () => askForPin(row) },
    x: row.pin && { label: "Unpin", run: () => save(unpin, `Unpinned “${row.pin}”`) },
  };
}

function conversation(row) {
  const sent = !row.reason && !server.replayed;
  const bubbles = row.context.flatMap(({ who, text, here }) => {
    if (!here) return [bubble(who, text)];
    const reply = (who === "bot" || row.reply) && botBubble(who === "bot" ? text : "", row.whole ? "" : row.reply, sent);
    const all = present([who === "user" && bubble(who, text), reply]);
    all.at(-1).classList.add("here");
    return all;
  });
  const fate = row.reason ? meaning(row.reason) : server.replayed ? "Replayed: no user got this sentence."
    : row.whole && "Release 0.1.0 didn't record which sentence it added.";
  const when = row.time > 0 && new Date(row.time * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return [h("div.chat", {}, bubbles), h("p.faint", {}, present([row.conversation, when, fate]).join(" · "))];
}

function replyContent(row, current) {
  const banned = row.banned_wordings || row.banned_moves;
  return [
    h("div.line.spread", {},
      h("div", {}, h("p.faint", { dir: "auto" }, row.message.length > 200 ? row.message.slice(0, 200) + "…" : row.message),
        !row.reply || row.reason === "low_score" ? h("p", {}, `Nothing added. ${meaning(row.reason)}`, row.reply && ` The best was “${row.reply}”`)
          : h(`p.sentence${banned ? ".banned" : ""}`, {}, row.reply),
        row.pin && h("p", {}, tag("pinned", "accent"), " ", row.pin)),
      h("p.line", {}, tag(row.mark, row.mark), banTags(row), row.reply && tag(words(row.reason)), tag(row.style, "accent"),
        tag(row.response), tag(words(row.move)), scoreTag(row.score))),
    ...(current ? conversation(row) : []),
  ];
}

function drawReplies() {
  const empty = server.waiting ? "Nothing yet. The replay is still running."
    : place.show === "all" ? "No turn matches." : "No sentence matches. To see why a style added nothing, show every turn.";
  return [pager(data.first, data.rows.length, data.total), list(data.rows, replyContent, replyActions, empty)];
}

const matchingWordings = () =>
  data.filter((each) => `${each.text} ${words(each.move)}`.toLowerCase().includes(place.search.toLowerCase()));

function drawWordings() {
  const all = matchingWordings(), first = Number(place.start), shown = all.slice(first, first + PAGE);
  const content = (row) => h("div.line.spread", {},
    h(row.banned_wordings || row.banned_moves ? "p.banned" : "p", {}, row.text),
    h("p.line", {}, banTags(row), tag(words(row.move), "accent"), tag(row.origin), row.uses > 0 && tag(`move made ${row.uses}×`)));
  return [
    h("p.faint", {}, "All that this style can say. A gap, such as ___, is filled with the user's own words."),
    pager(first, shown.length, all.length),
    list(shown, content, (row) => banning(row, currentStyle(), row.text), "No wording matches."),
  ];
}

function drawCorrections() {
  const content = ({ style, kind, item }) => h("div.line.spread", {},
    h("div", {}, item.message && h("p.faint", {}, item.message), h("p.sentence", {}, item.reply ?? item)),
    h("p.line", {}, tag(NAMES[kind], kind === "pins" ? "good" : "bad"), tag(style, "accent")));
  const actions = ({ style, kind, item }) => ({ x: { label: "Remove",
    run: () => save({ kind, style, subject: item.message ?? item, remove: true }, `Removed “${item.reply ?? item}”`) } });
  return [h("p.faint", {}, `These are in ${server.file}, which a running server picks up.`),
    list(data, content, actions, "No bans or pins yet.")];
}

const percent = (share) => `${Math.round(share * 100)}%`;
const points = (share) => `${share < 0 ? "−" : "+"}${Math.abs(share * 100).toFixed(1)}`;
const table = (headers, lines) => h("table", {}, h("tr", {}, headers.map((text) => h("th", { scope: "col" }, text))),
  lines.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell)))));

function measure({ share, low, high, count, total }, withInterval = true) {
  const [from, to] = withInterval ? [low, high] : [0, share];
  return [h("b", {}, percent(share)),
    h("span.faint", {}, withInterval ? ` (${percent(low)} to ${percent(high)}), ` : " ", `${count} of ${total}`),
    h("div.bar", {}, h("span", { style: `left: ${from * 100}%; width: ${(to - from) * 100}%` }), h("span.point", { style: `left: ${share * 100}%` }))];
}

function abTest({ response, authored, styled, gain }) {
  const verdict = gain.low > 0 ? "More users went on talking when styled."
    : gain.high < 0 ? "Fewer users went on talking when styled." : "No clear difference so far.";
  return h("div.card.stack.test", {}, h("h3", {}, response || "Responses without a name"),
    table(["Arm", "Went on talking"], [["Authored", measure(authored)], ["Styled", measure(styled)]]),
    h("p", {}, `${verdict} `, h("span.faint", {}, `${points(gain.share)} points (${points(gain.low)} to ${points(gain.high)})`)));
}

async function download(kind, name) {
  const files = await call("export", query());
  const href = URL.createObjectURL(new Blob(["\ufeff", files[kind]], { type: "text/tab-separated-values" }));
  h("a", { href, download: name }).click();
  say(`Rows in ${name}: ${files[kind].split("\n").length - 2}. Marks left out as personal, sensitive or from 0.1.0: ${files.left_out}.`);
}

function drawFigures() {
  const style = currentStyle();
  const telling = data.thresholds.filter((row, number, all) => row.sensible || row.threshold >= 0.5 || number === all.length - 1);
  const lines = telling.map(({ threshold, answered, sensible }) =>
    [threshold.toFixed(2), measure(answered, false), sensible ? measure(sensible) : h("span.faint", {}, "No marks at such scores")]);
  const button = (label, kind, name) => h("button", { onclick: () => queued(() => download(kind, name)) }, label);
  return [
    h("h2", {}, "Answered against sensible"),
    h("p.faint", {}, "The share of messages that would get a sentence, and the share of your marks on those that say good, with its 95% interval."),
    lines.length ? h("div.card", { id: "thresholds" }, table(["Threshold", "Answered", "Sensible"], lines)) : h("p.card.empty", {}, "No reply of this style has a score."),
    h("h2", {}, "A/B tests"),
    data.tests.length ? h("div.columns", {}, data.tests.map(abTest))
      : h("p.card.empty", {}, "None in these conversations. To run one, give a response “rate: 0.5” and “per: conversation”."),
    h("h2", {}, "Export your marks"),
    h("p.line", {}, button(`Good replies of ${style}, as pairs`, "pairs", `${style}_pairs.tsv`), button("All marks, as test cases", "cases", "cases.tsv")),
    h("p.faint", {}, "Marks with personal data, such as a phone number or an address, are left out. Names aren't recognised, so read a file before you share it."),
  ];
}

function askForPin(row) {
  pinRow = row;
  $("pin-message").textContent = row.message.slice(0, 1000);
  $("pin-reply").value = row.pin ?? (row.whole ? "" : row.reply);
  $("pin-refusal").hidden = true;
  $("pinning").showModal();
  $("pin-reply").select();
}

$("pin-cancel").onclick = () => $("pinning").close();
$("pinning").onclose = () => queued(() => draw(true));
$("pin-form").onsubmit = (event) => {
  event.preventDefault();
  const reply = $("pin-reply").value;
  queued(() => save({ kind: "pins", style: pinRow.style, subject: pinRow.message, reply }, `Pinned “${reply}”`).then(
    () => $("pinning").close(),
    (error) => Object.assign($("pin-refusal"), { textContent: error.message, hidden: false })));
};

async function openTab(tab) {
  await load({ tab, start: 0, at: 0, search: "" }, true);
  $("toast").hidden = true;
  scrollTo(0, 0);
}

fill("tabs", Object.entries(TABS).map(([tab, { title }], number) =>
  h("button", { onclick: () => queued(() => openTab(tab)) }, title, h("kbd", { ariaHidden: true }, number + 1))));
$("undo").onclick = () => queued(undo);
$("filters").oninput = ({ target }) => {
  // Most reasons come with no sentence.
  const show = target.id === "reason" && target.value && place.show === "sentences" ? { show: "all" } : {};
  queued(() => place[target.id] !== target.value && load({ [target.id]: target.value, ...show, start: 0, at: 0 }));
};

document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || $("pinning").open) return;
  if ($("filters").contains(event.target)) {
    if (event.key === "Escape" || (event.key === "Enter" && event.target.matches("input"))) {
      event.preventDefault();
      event.target.blur();
      queued(() => draw(true));
    }
    return;
  }
  const key = { ArrowDown: "j", ArrowUp: "k" }[event.key] ?? event.key.toLowerCase();
  const tab = Object.keys(TABS)[Number(key) - 1];
  if (key === "/") $("search").focus();
  else if (tab) queued(() => openTab(tab));
  else if ((key === "j" || key === "k") && rows.length) queued(() => step(key === "j" ? 1 : -1));
  else if (event.repeat || !/^[ugbcwmpx]$/.test(key)) return;
  else queued(() => (key === "u" ? undo() : rows[place.at]?.[key]?.run?.()));
  event.preventDefault();
};

watch("status", async (now, isBack) => {
  const changed = !server || isBack || now.waiting !== server.waiting || now.problem !== server.problem;
  if (changed) facets = await call("facets");
  server = now;
  problem(now.problem && `${now.problem} Bans and pins can't be changed until it is mended.`);
  const [done, all] = [now.conversations - now.waiting, now.conversations].map((count) => count.toLocaleString("en"));
  $("source").textContent = now.waiting ? `Replaying: ${done} of ${all} conversations` : `Conversations ${now.replayed ? "replayed" : "recorded"}: ${all}`;
  if (isBack) $("toast").hidden = true;
  // While the replay goes on, only a last page is drawn again.
  const stays = () => data && now.waiting && !isBack && (place.tab !== "replies" || data.first + PAGE < data.total);
  if (changed) queued(() => (stays() ? drawFilters() : load({}, !data)));
});
