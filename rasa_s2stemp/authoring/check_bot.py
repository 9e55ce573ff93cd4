"""Checking that a bot's config, endpoints, domain and dialogues fit together."""

from collections.abc import Iterator

from rasa_s2stemp.authoring.bot import Bot
from rasa_s2stemp.authoring.findings import Finding
from rasa_s2stemp.authoring.project import CONFIG, ENDPOINTS, is_our_nlg, read_document, style_names
from rasa_s2stemp.config import ComponentConfig
from rasa_s2stemp.errors import did_you_mean
from rasa_s2stemp.store.archive import BUILTIN


def check_bot(bot: Bot, settings: ComponentConfig) -> Iterator[Finding]:
    names = style_names(settings)
    styled = {response: asked for response in bot.responses if (asked := bot.styles_of(response))}
    yield Finding("fact", f"Responses that ask for a style: {len(styled):,} of {len(bot.responses):,}.")
    if not names:
        yield Finding("error", f"The pipeline in {CONFIG} has no S2STempComponent. `s2stemp init` adds it.")
    for response, asked in styled.items():
        for style in asked:
            if style not in names:
                yield Finding(
                    "error",
                    f"Response {response!r} asks for the style {style!r}, which {CONFIG} lacks. "
                    + did_you_mean(style, names),
                )
    for ready in settings.ready:
        if not ready.model.exists() and str(ready.model) not in BUILTIN:
            yield Finding("error", f"Style {ready.name!r} has the model {ready.model}, which doesn't exist.")
    questions = {style.name for style in settings.styles if style.check == "question"}
    questions |= {style.name for style in settings.builtin if style.check == "question"}
    questions |= {ready.name for ready in settings.ready if ready.name.lower() == "question"}
    yield from _questions_before_forms(bot, questions)

    nlg = read_document(ENDPOINTS).get("nlg") if ENDPOINTS.exists() else None
    if styled and not nlg:
        yield Finding("warning", f"{ENDPOINTS} has no 'nlg', so nothing is styled. `s2stemp init` adds it.")
    elif styled and not is_our_nlg(nlg):
        yield Finding("warning", f"Nothing is styled unless the 'nlg' in {ENDPOINTS} is `s2stemp serve`.")


def _questions_before_forms(bot: Bot, question_styles: set[str]) -> Iterator[Finding]:
    """A form shows in the tracker only from its first question on, so the server can't see this coming."""
    seen = set()
    for turn in bot.turns:
        for position, action in enumerate(turn.actions):
            form = next((later for later in turn.actions[position + 1 :] if later in bot.forms), None)
            already_active = form in turn.actions[:position] or turn.form == form
            if not form or already_active or (action, form) in seen:
                continue
            if question_styles.intersection(bot.styles_of(action)):
                seen.add((action, form))
                yield Finding(
                    "warning",
                    f"{turn.dialogue}: {action!r} adds a question just before the form {form!r} asks its "
                    "own, so the user gets two. Use another style there.",
                )
