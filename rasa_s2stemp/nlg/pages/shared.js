const $ = (id) => document.getElementById(id);
const words = (name) => name.replaceAll("_", " ");
const meaning = (name) => (Object.hasOwn(MEANINGS, name) ? MEANINGS[name] : words(name));
const tag = (text, kind = "") => text && h(`span.tag${kind && "." + kind}`, {}, text);
const scoreTag = (score) => score != null && tag(`score ${score.toFixed(2)}`);
const present = (children) => children.flat().filter((child) => child || child === 0);

// The only way that anything gets into a page: strings become text nodes, never markup.
function h(selector, properties = {}, ...children) {
  const [name, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(name), properties);
  element.classList.add(...classes);
  element.append(...present(children));
  return element;
}

const fill = (id, ...children) => $(id).replaceChildren(...present(children));
const bubble = (who, ...content) => h(`p.bubble.${who}`, { dir: "auto" }, ...content);

// A response with its added sentence marked. One that didn't go out has a dashed outline.
function botBubble(text, sentence, sent) {
  const at = sent && sentence ? text.lastIndexOf(sentence) : -1;
  if (at >= 0) return bubble("bot", text.slice(0, at), h("mark", {}, sentence), text.slice(at + sentence.length));
  return bubble("bot", text, text && sentence && " ", sentence && h("mark.unsent", {}, sentence));
}

function options(id, names, first, label = (name) => name) {
  const wanted = [...(first ? [""] : []), ...names];
  const select = $(id), chosen = select.value;
  if (JSON.stringify(wanted) === JSON.stringify([...select.options].map((each) => each.value))) return;
  fill(id, wanted.map((name) => new Option(name ? label(name) : first, name)));
  if (wanted.includes(chosen)) select.value = chosen;
}

// What outlasts a reload, for as long as the tab is open.
const kept = {
  get(name) {
    try { return JSON.parse(sessionStorage.getItem(name)) ?? []; } catch { return []; }
  },
  set(name, list) {
    try { sessionStorage.setItem(name, JSON.stringify(list)); } catch { /* Storage is full or turned off. */ }
  },
};

class Gone extends Error {}

// Relative to this page, to work behind a proxy's prefix, and with its ?token=, if it has one.
async function call(route, query = {}, body = undefined) {
  const url = new URL(route + location.search, location.origin + location.pathname);
  for (const [key, value] of Object.entries(query)) if (value !== "") url.searchParams.set(key, value);
  const sending = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response, answer;
  try {
    response = await fetch(url, { signal: AbortSignal.timeout(30000), ...sending });
    answer = await response.json();
  } catch {
    $("gone").hidden = false;
    throw new Gone("The server isn't answering.");
  }
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// Asks for the route for as long as the page is open. `show` also learns whether the server has just come back.
async function watch(route, show) {
  try {
    const answer = await call(route);
    const isBack = !$("gone").hidden;
    $("gone").hidden = true;
    await show(answer, isBack);
  } catch (error) {
    if (!(error instanceof Gone)) problem(error.message);
  }
  setTimeout(watch, 1500, route, show);
}

function problem(text) {
  if ($("problem").textContent !== (text ?? "")) $("problem").textContent = text ?? "";
  $("problem").hidden = !text;
}
