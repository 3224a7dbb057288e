import runpy
import shutil
import subprocess

import pymupdf
import pytest


@pytest.fixture(scope="module")
def build(examples):
    return runpy.run_path(str(examples / "build.py"))


def test_every_example_has_a_source_a_pdf_and_a_calculation(examples, build):
    sources, papers = (sorted(path.stem for path in examples.glob(pattern)) for pattern in ("*.tex", "*.pdf"))
    assert sources == papers
    assert set(build["FIGURES"]) <= set(sources)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["thin-lens", "hydrogen-orbital"])
def test_a_rebuild_is_repeatable_and_says_what_the_committed_pdf_says(examples, build, name):
    if not shutil.which("pdflatex") or subprocess.run(["kpsewhich", "pgfplots.sty"], capture_output=True).returncode:
        pytest.skip("pdflatex with pgfplots is not installed")
    rebuilt = build["compile_paper"](name)
    assert rebuilt == build["compile_paper"](name)
    assert pymupdf.open(stream=rebuilt)[0].get_text() == pymupdf.open(examples / f"{name}.pdf")[0].get_text()
