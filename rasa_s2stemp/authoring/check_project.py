"""Checking that a project's config, endpoints, overrides, domain and dialogues fit together."""

from collections.abc import Iterator
from pathlib import Path

from rasa_s2stemp.authoring.findings import Finding
from rasa_s2stemp.authoring.project import CONFIG, ENDPOINTS, Project, get, read_nlg
from rasa_s2stemp.config import ComponentConfig
from rasa_s2stemp.errors import DataError, did_you_mean
from rasa_s2stemp.reply.overrides_file import DEFAULT_PATH, read_overrides
from rasa_s2stemp.store.archive import BUILTIN


def check_project(project: Project, settings: ComponentConfig) -> Iterator[Finding]:
    names, (nlg, is_ours) = settings.names, read_nlg()
    styled = {f"Response {name!r}": asked for name in project.responses if (asked := project.styles_of(name))}
    yield Finding("fact", f"Responses that ask for a style: {len(styled):,} of {len(project.responses):,}.")
    if not names:
        yield Finding("error", f"The pipeline in {CONFIG} has no S2STempComponent. `s2stemp init` adds it.")
    if styled and not nlg:
        yield Finding("warning", f"{ENDPOINTS} has no 'nlg', so nothing is styled. `s2stemp init` adds it.")
    elif styled and not is_ours:
        yield Finding("warning", f"Nothing is styled unless the 'nlg' in {ENDPOINTS} is `s2stemp serve`.")
    for key in sorted({"shadow", "overrides"}.intersection(nlg)) if get(nlg, "url") else ():
        yield Finding("error", f"{ENDPOINTS}: Rasa passes no {key!r} to a 'url'. Use s2stemp serve --{key}.")
    overrides = Path(str(get(nlg, "overrides") or DEFAULT_PATH)).expanduser()
    try:
        styled[str(overrides)] = list(read_overrides(overrides, optional=not get(nlg, "overrides")))
    except DataError as error:
        yield Finding("error", str(error))
    for where, asked in styled.items():
        for style in (style for style in asked if style not in names):
            lacking = f"{where} names the style {style!r}, which {CONFIG} lacks."
            yield Finding("error", f"{lacking} {did_you_mean(style, names)}")
    for ready in settings.ready:
        if not ready.model.exists() and str(ready.model) not in BUILTIN:
            yield Finding("error", f"Style {ready.name!r} has the model {ready.model}, which doesn't exist.")
    yield from _questions_before_forms(project, settings)


def _questions_before_forms(project: Project, settings: ComponentConfig) -> Iterator[Finding]:
    """A form shows in the tracker only from its first question on, so the server can't see this coming."""
    questions = {style.name for style in settings.styles if style.check == "question"}
    questions |= {style.name for style in settings.builtin if style.check == "question"}
    questions |= {ready.name for ready in settings.ready if ready.name.lower() == "question"}
    found: dict[tuple[str, str], str] = {}
    for turn in project.turns:
        form = next((action for action in turn.actions if action in project.forms), None)
        for action in turn.actions[: turn.actions.index(form)] if form and form != turn.form else ():
            if questions.intersection(project.styles_of(action)):
                found.setdefault((action, str(form)), turn.dialogue)
    for (action, form), dialogue in found.items():
        clash = f"{action!r} adds a question just before the form {form!r} asks its own"
        yield Finding("warning", f"{dialogue}: {clash}, so the user gets two. Use another style there.")
