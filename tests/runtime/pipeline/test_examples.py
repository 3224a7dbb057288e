"""The real stages, carried by the pipeline, on the example papers."""

import json
import math
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mobius_lib
from mobius_lib.artifacts.experiments import Experiments
from mobius_lib.artifacts.model import Model
from mobius_lib.artifacts.run import Decision
from mobius_lib.cli import main
from mobius_lib.runtime.pipeline import call
from mobius_lib.runtime.pipeline.declaration import STAGE_NAMES
from mobius_lib.runtime.pipeline.pool import Pool

WARM = """
import sys
from mobius_lib.cli import main
code = main(sys.argv[1:])
heavy = {"sympy", "pymupdf", "numpy", "scipy", "pyarrow", "matplotlib", "pydantic", "yaml"}
print(code, sorted(heavy & set(sys.modules)))
"""


@pytest.fixture
def pendulum(real, examples):
    return Path(shutil.copy(examples / "simple-pendulum.pdf", real))


def sql(capsys, query):
    capsys.readouterr()
    assert main(["sql", query, "--format", "json"]) == 0
    return [tuple(row.values()) for row in json.loads(capsys.readouterr().out)]


def test_an_edited_recipe_is_compiled_without_a_search_and_as_in_an_empty_store(pendulum, monkeypatch):
    monkeypatch.setattr(Pool, "_perform", lambda pool, asked: call.perform(asked))
    (first,) = mobius_lib.run(pendulum, "first", until="interpret")
    recipe, changes = re.subn(r"(?m)^( +g:) \S+", r"\1 1.62", first.read("recipe.yaml").decode())
    assert changes == 1
    pendulum.with_suffix(".mobius.yaml").write_text(recipe)
    with monkeypatch.context() as patch:
        patch.delattr("mobius_lib.skills.interpret.recalling.choose")
        patch.delattr("mobius_lib.skills.interpret.stage.read_statements")
        (edited,) = mobius_lib.run(pendulum, "edited", until="interpret")
    assert (edited.computed, edited.load(Model).values()["g"]) == (("interpret",), 1.62)
    monkeypatch.setenv("MOBIUS_STORE", "empty")
    assert mobius_lib.run(pendulum, "afresh", until="interpret")[0].manifest_sha256 == edited.manifest_sha256


def test_no_stage_changes_the_inputs_that_experiments_share(pendulum, monkeypatch):
    shared, load = [], call._of_the_paper
    monkeypatch.setattr(Pool, "_perform", lambda pool, asked: call.perform(asked))
    monkeypatch.setattr(
        call, "_of_the_paper", lambda name, data: shared.append((load(name, data), data)) or shared[-1][0]
    )
    assert mobius_lib.run(pendulum)[0].status == "simulated"
    assert shared and all(artifact.to_bytes() == data for artifact, data in shared)


def test_a_warm_run_starts_no_worker_and_imports_nothing_heavy(pendulum, shell, monkeypatch):
    (paper,) = mobius_lib.run(pendulum)
    assert (paper.status, paper.load(Decision).status) == ("simulated", "PROCEED")
    assert paper.arrays()["theta"].min() == pytest.approx(-math.radians(40), rel=1e-3)
    printed = shell(sys.executable, "-c", WARM, "run", pendulum)
    assert "simple-pendulum: simulated, PROCEED" in printed and printed.endswith("0 []\n")
    monkeypatch.delattr(subprocess, "Popen")
    assert mobius_lib.run(pendulum, "elsewhere")[0].computed == ()
    assert Path("elsewhere/tables/claims.parquet").read_bytes() == Path("data/out/tables/claims.parquet").read_bytes()


@pytest.mark.slow
def test_one_changed_value_leaves_the_other_curves_alone(real, examples, monkeypatch):
    pdf = Path(shutil.copy(examples / "damped-oscillator.pdf", real))
    (paper,) = mobius_lib.run(pdf, jobs=1)
    listed = paper.load(Experiments).experiments
    assert [(entry.figure, entry.values["b"], entry.verdict) for entry in listed] == [
        (figure, b, "reproduced") for figure, b in [("1", 0.2), ("2", 1), ("2", 4), ("2", 10)]
    ]
    recipe, changed = re.subn(r"\bb: 10\b", "b: 12", paper.read("recipe.yaml").decode())
    pdf.with_suffix(".mobius.yaml").write_text(recipe)
    simulated, perform = [], Pool.perform

    def noting(pool, call):
        simulated.extend([json.loads(call.upstream["model.json"])["figure"]] if call.stage.name == "simulate" else [])
        return perform(pool, call)

    monkeypatch.setattr(Pool, "perform", noting)
    (again,) = mobius_lib.run(pdf, jobs=1)
    assert (changed, simulated.count("2")) == (1, 1), "the primary one may rerun too, as it lists the others' values"
    assert again.arrays(listed[-1].id)["x"][-1] != paper.arrays(listed[-1].id)["x"][-1]


def test_diff_traces_a_correction_to_its_choice_and_measures_the_move(pendulum, capsys):
    mobius_lib.run(pendulum, "printed")
    pendulum.with_suffix(".mobius.yaml").write_text("set:\n  theta(0): 0.35 rad\n  L: 75 cm\n")
    (corrected,) = mobius_lib.run(pendulum)
    assert corrected.arrays()["theta"][0] == 0.35
    assert main(["diff", "printed/simple-pendulum", "data/out/simple-pendulum/simspec.json", "--format", "json"]) == 1
    report = json.loads(capsys.readouterr().out)
    changes = {change["path"]: change for change in report["changes"]}
    start = changes["physics.initial_conditions.theta.expression"]
    assert start["stage"] == "interpret" and {choice["side"] for choice in start["choices"]} == {"before", "after"}
    assert "physics.constants.L" not in changes, "75 cm is 0.75 m"
    assert report["simulator_changed"] and 0.5 < report["result_moved"]["theta"] < 1.5


def test_the_second_version_changes_a_spec_and_both_stay_in_the_tables(pendulum, examples, capsys):
    assert main(["diff", str(pendulum), "--from", "v1", "--to", str(examples / "prompts/v2")]) == 1
    printed = capsys.readouterr().out
    assert "[interpret] physics.approximations.frictionless: added" in printed and "    after: " in printed
    assert "The simulator is the same. The result didn't move" in printed
    assert "1 of 1 papers changed: simple-pendulum" in printed
    assert sql(capsys, "SELECT prompt_version FROM papers ORDER BY 1") == [("v1",), ("v2",)]


@pytest.mark.parametrize("typed", ["L=red", "L=__import__('os').getpid()"])
def test_a_senseless_value_is_wrong_usage(pendulum, capsys, typed):
    assert main(["run", str(pendulum), "--set", typed]) == 2
    assert typed.partition("=")[0] in capsys.readouterr().err


def test_a_bare_number_among_converted_values_is_refused(pendulum, capsys):
    assert main(["run", str(pendulum), "--set", "theta(0)=0.35", "--set", "L=50 cm"]) == 2
    assert '"theta(0)=0.35 rad"' in capsys.readouterr().err


@pytest.mark.slow
def test_cold_runs_agree_and_are_recorded(real, examples, capsys):
    assert main(["verify", str(examples / "brownian-motion.pdf"), "-n", "2"]) == 0
    assert "2/2 runs agree." in capsys.readouterr().out
    assert len(sql(capsys, "SELECT DISTINCT hash_seed FROM runs WHERE hash_seed IS NOT NULL")) == 2


def turned(source, target):
    import pymupdf

    with pymupdf.open(source) as document:
        for page in document:
            page.set_rotation(90)
        document.save(target)


def saved_again_by(*command):
    def save(source, target):
        if not shutil.which(command[0]):
            pytest.skip(f"{command[0]} is absent")
        subprocess.run([word.format(source=source, target=target) for word in command], check=True)

    return save


@pytest.mark.slow
@pytest.mark.parametrize(
    "save",
    [
        turned,
        saved_again_by("gs", "-q", "-sDEVICE=pdfwrite", "-o", "{target}", "{source}"),
        # Cairo is what Firefox and GNOME print to a file with.
        saved_again_by("pdftocairo", "-pdf", "{source}", "{target}"),
    ],
    ids=["rotated", "ghostscript", "cairo"],
)
def test_a_pdf_saved_again_gives_the_same_simulator(pendulum, save):
    save(pendulum, "saved again.PDF")
    clean, other = mobius_lib.run([pendulum, "saved again.PDF"], until="generate", jobs=1)
    assert other.computed == STAGE_NAMES[: STAGE_NAMES.index("generate") + 1]
    identities = [json.loads((paper.folder / "simulator.json").read_text())["identity"] for paper in (clean, other)]
    assert identities[0] == identities[1]
