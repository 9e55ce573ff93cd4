const MOST_TRIES = 30;
let tries = kept.get("tries"), shown = -1, latest = 0, unsent = null, model;

function asSent({ message, response, sent }) {
  const result = sent?.s2stemp_result, buttons = sent?.buttons ?? sent?.quick_replies;
  const others = ["image", "attachment", "custom"].filter((key) => sent?.[key]);
  const note = !sent ? response && "The bot sends nothing: the response is gone, or needs a slot or a channel."
    : !result ? "This response asks for no style."
    : result.reason ? `Sent as you wrote it. ${meaning(result.reason)}`
    : `The style ${result.style} added ${meaning(result.source)}.`;
  return h("div.card.chat", { id: "sent" },
    bubble("user", message),
    sent?.text && botBubble(sent.text, result?.text, !result?.reason),
    sent && h("p.line", {}, [buttons ?? []].flat().map((button) => tag(String(button?.title), "accent")), others.map((key) => tag(key))),
    note && h("p.faint", {}, note));
}

const segment = ({ text, state }) =>
  h("span.segment", { title: `Template state ${state}`, style: `--hue: ${(state * 137.5) % 360}` }, text);

function candidate({ text, segments, move, score, dropped }) {
  return h("li", {}, h(dropped ? "p.banned" : "p", {}, segments.length ? segments.flatMap((each) => [segment(each), " "]) : text),
    h("p.faint", {}, dropped ? meaning(dropped) : [move && words(move), score?.toFixed(2)].filter(Boolean).join(" · ")));
}

function styleCard({ style, text, reason, move, score, source, candidates }) {
  return h("section.card.stack.style", {},
    h("h3", {}, tag(style, "accent")),
    text ? h("p.sentence", {}, text) : h("p", {}, `Adds nothing. ${meaning(reason)}`),
    text && h("p.line", {}, tag(move && words(move)), scoreTag(score), tag(meaning(source))),
    candidates.length > 0 && h("details", {}, h("summary", {}, `Candidates (${candidates.length})`),
      h("ol.candidates", {}, candidates.map(candidate))));
}

function show(number) {
  shown = number;
  const tried = tries[number];
  fill("answer", h("h2", {}, tried.response ? "What the user gets" : "The message"), asSent(tried),
    tried.styles.length > 0 && h("h2", {}, "What each style would say by itself"), h("div.columns", {}, tried.styles.map(styleCard)));
  fill("tries", tries.map((each, number) => number !== shown && h("li", {},
    h("button.try", { onclick: () => recall(number) }, h("p", {}, each.message),
      h("p.faint", {}, each.sent?.text ?? (each.styles.map((reply) => reply.text).filter(Boolean).join(" · ") || "Nothing added"))))));
  $("tries").parentElement.hidden = tries.length < 2;
}

function recall(number) {
  if (!tries[number]) return;
  show(number);
  $("message").value = tries[number].message;
  $("response").value = tries[number].response;
  $("message").focus();
  $("message").select();
}

async function ask(asked) {
  const number = ++latest;
  unsent = null;
  try {
    const answer = await call("playground", {}, asked);
    tries = [{ ...asked, ...answer }, ...tries].slice(0, MOST_TRIES);
    kept.set("tries", tries);
    if (number === latest) show(0);
    if (number === latest && $("message").value === asked.message) $("message").select();
  } catch (error) {
    if (error instanceof Gone) unsent = asked;
    else fill("answer", h("p.empty", {}, error.message));
  }
}

$("form").onsubmit = (event) => {
  event.preventDefault();
  ask({ message: $("message").value, response: $("response").value });
};

$("message").onkeydown = (event) => {
  if (event.isComposing || !["ArrowUp", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  recall(shown + (event.key === "ArrowUp" ? 1 : -1));
};

if (tries.length) show(0);
watch("health", async (health, isBack) => {
  $("model").textContent = health.model_id ? `Model: ${health.model}` : health.styles.join(" · ");
  const idle = !health.styling ? "Styling is off." : "No style is loaded. Serve one with --model, such as --model builtin.";
  problem(health.problems.join(" ") || (health.styles.length ? "" : idle));
  if (isBack || model !== `${health.model} ${health.model_id}`) {
    const { styled, others } = await call("playground"), responses = [...styled, ...others];
    model = `${health.model} ${health.model_id}`;
    options("response", responses, "", (name) => (styled.includes(name) ? `${name} (styled)` : name));
    $("response").parentElement.hidden = !responses.length;
  }
  if (unsent && (health.styles.length || !health.problems.length)) await ask(unsent);
});
