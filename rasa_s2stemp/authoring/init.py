"""Planning the changes that add the plugin to the Rasa project in the current folder."""

import re
from pathlib import Path

from rasa_s2stemp.authoring import project
from rasa_s2stemp.authoring.changes import Change
from rasa_s2stemp.authoring.project import CONFIG, DATA, ENDPOINTS, get
from rasa_s2stemp.authoring.proposals import propose
from rasa_s2stemp.authoring.yaml_edit import Place, add_under, quoted
from rasa_s2stemp.config import BUILTIN_STYLES, LANGUAGES
from rasa_s2stemp.corpus.documents import read_exactly
from rasa_s2stemp.errors import ConfigError, DataError, EncoderError

_EXAMPLE, _INTENT = DATA / "s2stemp.yml", "s2stemp_share_news"
_NO_PROPOSAL = """No response is proposed. The styles answer what users tell, and in these stories and rules
users only ask, or get a form, a fallback, buttons or a custom action. To try a response yourself, give it
    metadata: {s2stemp: {style: [positive, sympathy], mode: prepend, shadow: true}}
Or `s2stemp init --example` adds an intent for users' news."""


class Setup:
    """Whatever the project still lacks. Nothing is written. Raises ConfigError and DataError."""

    def __init__(self, domain: Path | None = None, example: bool = False) -> None:
        self.changes: dict[Path, Change] = {}
        self.notes: list[str] = []
        config, settings = project.read_config()
        language = re.split("[-_]", str(config.get("language") or "en").lower())[0]
        if language not in LANGUAGES or config.get("recipe") == "graph.v1":
            raise ConfigError(f"{CONFIG} needs the language en or zh, and the recipe default.v1.")
        self._project = project.read_project(domain := project.require_domain(domain))
        styles = [name for name in BUILTIN_STYLES if name in (settings.names or BUILTIN_STYLES)]
        if not settings.names:
            default = _data("default_pipeline") if config.get("pipeline") is None else ""
            self._edit(CONFIG, {("pipeline",): default + _data(f"component_{language}")})
        nlg, is_ours = project.read_nlg()
        if not nlg:
            self._edit(ENDPOINTS, {("nlg",): "type: rasa_s2stemp.S2STempNLG\nmodel: models\n"})
        elif not is_ours:
            self.notes.append(f"{ENDPOINTS} has an 'nlg' that isn't ours, so no response is styled or added.")
            return
        try:
            self._add_styles(styles, language)
        except EncoderError as error:
            self.notes.append(f"No response could be tried, so run this again later. {error}")
        if example and not _EXAMPLE.exists() and _INTENT not in self._project.intents:
            policies = config.get("policies")
            if styles != [*BUILTIN_STYLES] or (policies is not None and "RulePolicy" not in str(policies)):
                raise ConfigError(f"The example needs RulePolicy and all the built-in styles in {CONFIG}.")
            self._add_example(domain / "s2stemp_domain.yml" if domain.is_dir() else domain, language)

    def _edit(self, file: Path, blocks: dict[Place, str]) -> None:
        before = read_exactly(file) if file.exists() else None
        text = self.changes[file].after if file in self.changes else before or ""
        self.changes[file] = Change(file, before, add_under(text, blocks, file))

    def _add_styles(self, styles: list[str], language: str) -> None:
        responses, documents = self._project.responses, self._project.documents
        for name, proposals in propose(self._project, styles, language):
            for style, intent, tried, replies in proposals:
                share = f"{name}: {style} answers {len(replies)} of {tried} examples of {intent}, such as"
                self.notes.append("\n    ".join([share, *map("  ->  ".join, list(replies.items())[:3])]))
            style = proposals[0].style if len(proposals) == 1 else "[positive, sympathy]"
            mode = "append" if style == "question" else "prepend"
            block = f"s2stemp: {{style: {style}, mode: {mode}, shadow: true}}\n"
            file = next(f for f in documents if get(documents[f], "responses", name) is responses[name])
            texts = (index for index, variation in enumerate(responses[name]) if variation.get("text"))
            try:
                self._edit(file, {("responses", name, index, "metadata"): block for index in texts})
            except DataError as error:
                self.notes.append(str(error))
        if not self.notes and not any(map(self._project.styles_of, responses)):
            self.notes.append(_NO_PROPOSAL)

    def _add_example(self, domain: Path, language: str) -> None:
        """Its rules mention only its own intent or follow its own response, so they contradict none."""
        self._edit(domain, {("intents",): f"- {_INTENT}\n", ("responses",): _data(f"responses_{language}")})
        # An intent that opens no story or rule, such as "great", only ever answers the bot. So do these.
        opening = {intent for turn in self._project.turns if turn.opening for intent in turn.intents}
        opening -= {"affirm", "deny", "inform", "out_of_scope"}
        answers = [i for i in self._project.intents if self._project.examples[i] and i not in opening]
        steps = "".join(f"\n          - intent: {quoted(name)}" for name in answers)
        text = _data(f"example_{language}").replace("nlu_fallback", "nlu_fallback" + steps)
        self.changes[_EXAMPLE] = Change(_EXAMPLE, None, text)


def _data(name: str) -> str:
    return (Path(__file__).parent / "data" / f"{name}.yml").read_text(encoding="utf-8")
