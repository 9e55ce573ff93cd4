import ast
import subprocess
import sys
from pathlib import Path

import pytest

import rasa_s2stemp

PACKAGE = Path(rasa_s2stemp.__file__).parent
CHAIN = ["errors", "config", "text", "corpus", "models", "store", "reply", "evaluation", "training"]
ALLOWED = {layer: set(CHAIN[: index + 1]) for index, layer in enumerate(CHAIN)}
ALLOWED["nlg"] = ALLOWED["reply"] | {"nlg"}
ALLOWED["authoring"] = ALLOWED["reply"] | {"authoring"}
ALLOWED["review"] = ALLOWED["evaluation"] | {"nlg", "authoring", "review"}
ALLOWED["plugin"] = {*CHAIN, "nlg", "plugin"}
ALLOWED["cli"] = {*CHAIN, "nlg", "authoring", "review", "cli"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("part", [p for p in PACKAGE.iterdir() if p.stem.isalpha()], ids=lambda p: p.name)
def test_imports_point_one_way(part):
    for path in [part] if part.suffix == ".py" else part.rglob("*.py"):
        for top, *rest in imports(path):
            assert top != "rasa" or part.name == "plugin", f"{path} imports Rasa"
            if top == "rasa_s2stemp" and rest != ["__version__"]:
                assert rest[0] in ALLOWED[part.stem], f"{path} imports {rest[0]}"


def test_the_package_and_its_command_load_neither_torch_nor_rasa():
    code = "import sys, rasa_s2stemp.cli.main; print({'torch', 'rasa'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_unknown_names_raise_attribute_error():
    assert rasa_s2stemp.Responder.__name__ == "Responder"
    assert not hasattr(rasa_s2stemp, "Respondr")
