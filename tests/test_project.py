"""Rules that hold for the whole tree."""

import inspect
import re
import tomllib
from importlib import import_module
from pathlib import Path

import grimp
import jsonschema
import pytest

from mobius_lib.artifacts.options import Options
from mobius_lib.cli import COMMANDS, build_parser
from mobius_lib.runtime.pipeline import fingerprint
from mobius_lib.runtime.pipeline.declaration import ARTIFACTS, STAGE_NAMES, STAGES
from mobius_lib.runtime.pipeline.generated import generated_files
from mobius_lib.runtime.pipeline.params import Params

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "mobius_lib"


@pytest.fixture(scope="module")
def imports():
    return grimp.build_graph("mobius_lib", cache_dir=None)


@pytest.mark.parametrize("stage", STAGES, ids=STAGE_NAMES)
def test_a_stages_key_covers_what_it_imports_and_reads(imports, stage):
    covered = [*fingerprint.packages_used(stage.name), *fingerprint.TOP_MODULES, "prompts"]
    starts = tuple(f"mobius_lib.{path.removesuffix('.py').replace('/', '.')}." for path in covered)
    reached = imports.find_upstream_modules(f"mobius_lib.skills.{stage.name}", as_package=True) - {"mobius_lib"}
    assert not [module for module in reached if not f"{module}.".startswith(starts)]
    assert [path for path in covered if path.startswith("skills/")] == [f"skills/{stage.name}"]
    taken = set(inspect.signature(import_module(f"mobius_lib.skills.{stage.name}.stage").run).parameters)
    assert fingerprint.parameters(stage, "stage") == taken
    assert taken <= {"pdf", "options", "skill", "files", "siblings", "memo", *ARTIFACTS}
    sources = "".join(path.read_text() for path in (PACKAGE / "skills" / stage.name).rglob("*.py"))
    read = set(re.findall(r"\boptions\.(\w+)\b(?!\()", sources)) & set(Options.model_fields)
    assert read <= {"engine", "model", *stage.options}


def test_generated_files_are_current():
    files = generated_files()
    stale = [name for name, text in files.items() if not (ROOT / name).exists() or (ROOT / name).read_text() != text]
    assert not stale, "run `make generated`"
    assert {path.relative_to(ROOT).as_posix() for path in [*ROOT.glob("schema/*"), *ROOT.glob("stages/*.py")]} <= set(
        files
    )


def test_every_artifact_has_its_file_a_version_and_a_valid_schema():
    for kind in ARTIFACTS.values():
        artifact = kind.load()
        assert kind.file == artifact.FILE and artifact.model_fields["format_version"].default >= 1
    jsonschema.Draft202012Validator.check_schema(ARTIFACTS["spec"].load().model_json_schema())


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_and_flag_is_documented(command, capsys):
    manual = (ROOT / "docs/commands.md").read_text()
    assert f"\n## mobius {command}\n" in manual
    with pytest.raises(SystemExit):
        build_parser([command]).parse_args([command, "--help"])
    flags = set(re.findall(r"^  (?:-\w, )?(--?[a-z][\w-]*)", capsys.readouterr().out, re.MULTILINE)) - {"--help"}
    assert not [flag for flag in flags if f"`{flag}" not in manual]


@pytest.mark.parametrize(("page", "kind"), [("dvc.md", Params)])
def test_every_setting_is_documented(page, kind):
    manual = (ROOT / "docs" / page).read_text()
    assert not [key for key in kind.model_fields if f"`{key}" not in manual]


def test_the_lock_file_pins_every_dependency_and_names_no_host():
    lock = (ROOT / "requirements.lock").read_text()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [line for name, lines in project["optional-dependencies"].items() if name != "bench" for line in lines]
    wanted = {re.match(r"[\w-]+", line)[0].lower() for line in project["dependencies"] + extras} - {"mobius"}
    assert wanted <= set(re.findall(r"^([\w-]+)==", lock, re.MULTILINE)), "run `make lock`"
    assert "://" not in lock


def test_every_link_in_the_manual_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}

    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken
