import os
import re
import subprocess
from contextlib import ExitStack

import pytest

from tests.nlg.helpers import Client, eventually
from tests.processes import S2STEMP


@pytest.fixture
def launch(tmp_path, pytestconfig):
    """Runs `s2stemp serve` on a free port, with its log in serve.log."""

    def launch(*arguments, **environment):
        log = tmp_path / "serve.log"
        command = [*S2STEMP, "serve", "--port", "0", *arguments]
        environment = {**os.environ, "PYTHONPATH": str(pytestconfig.rootpath), **environment}
        with log.open("w") as output:
            process = cleanup.enter_context(subprocess.Popen(command, stderr=output, env=environment))
        cleanup.callback(process.kill)
        eventually(lambda: "Answering" in log.read_text() or process.poll() is not None, seconds=120)
        assert process.poll() is None, log.read_text()
        return process, Client(int(re.search(r"http://127\.0\.0\.1:(\d+)/nlg", log.read_text())[1]))

    with ExitStack() as cleanup:
        yield launch
