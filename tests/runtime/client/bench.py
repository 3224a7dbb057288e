"""The claude engine's stages, called without the pipeline."""

import inspect
from importlib import import_module

from mobius_lib.artifacts.options import ClaudeSettings, Options
from mobius_lib.prompts import load_skill
from mobius_lib.runtime.client import Client
from mobius_lib.runtime.pipeline.declaration import ARTIFACTS
from mobius_lib.runtime.store import Store
from mobius_lib.runtime.store.replies import Replies
from mobius_lib.skills.parse.equations import read_with_grammar
from tests.notes import read


def client_for(stage, earlier=(), dry_run=False, carried=None, **settings):
    options = Options(engine="claude", claude=ClaudeSettings(**settings))
    return Client(options, load_skill(stage), Replies(Store(), "paper", carried or {}), earlier, dry_run)


class Bench:
    """Takes one paper through stages in this process, as the pipeline does."""

    def __init__(self, source, **options):
        self.inputs = dict.fromkeys(ARTIFACTS) | {"pdf": None, "options": Options(**options), "files": {}}
        if isinstance(source, str):
            self.inputs["paper"], self.inputs["text"] = read(source)
            read_with_grammar(self.paper.equations)
        else:
            self.inputs["pdf"] = source.tobytes()

    def __getattr__(self, name):
        return self.inputs[name]

    def offline(self, *stages):
        for stage in stages:
            self._keep(self._call(stage, "stage", "run"))
        return self

    def claude(self, stage, **settings):
        client = client_for(stage, **settings)
        self._keep(self._call(stage, "claude", "refine", offline=self._call(stage, "stage", "run"), client=client))
        self.dropped = " ".join(client.dropped)
        return self

    def _call(self, stage, module, name, **more):
        function = getattr(import_module(f"mobius_lib.skills.{stage}.{module}"), name)
        given = self.inputs | more | {"skill": load_skill(stage)}
        return function(**{name: given[name] for name in inspect.signature(function).parameters if name != "memo"})

    def _keep(self, output):
        self.output = output
        self.inputs["files"] = self.files | output.files
        for name, kind in ARTIFACTS.items():
            if made := output.get(kind.load()):
                self.inputs[name] = type(made).from_bytes(made.to_bytes())
