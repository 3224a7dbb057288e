"""Reading, merging and writing recipes."""

import re
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from mobius_lib.artifacts.base import Source
from mobius_lib.artifacts.recipe import Experiment, Line, Recipe, System, file_schema
from mobius_lib.errors import UsageError
from mobius_lib.skills.interpret.compiler.catalogue import Catalogue
from mobius_lib.skills.interpret.compiler.experiment import compile_experiment
from mobius_lib.skills.interpret.recipe.curves import with_curves_apart
from mobius_lib.skills.interpret.recipe.files import read_recipe
from mobius_lib.skills.interpret.recipe.merging import folded, merged
from mobius_lib.skills.interpret.recipe.writing import to_yaml

ROOT = Path(__file__).parents[4]
MANUAL = (ROOT / "mobius_lib/prompts/v1/interpret/recipes.md").read_text("utf-8")


def stated(text):
    return Line(text=text, origin="paper", source=Source(page=2, quote=f"we take\n{text} # here"))


def read():
    values = {"k": stated("3 N/cm"), "x(0)": Line(text="1", origin="default", reason="off zero")}
    system = System(equations=[stated(r"m\ddot x=-kx")], set=values)
    figures = {f"fig-{n}": Experiment(system="spring", figure=stated(n), set={"m": stated(n)}) for n in ("1", "2")}
    return merged(Recipe(), Recipe(systems={"spring": system}, experiments=figures))


def values(recipe, name):
    return {key: line.text for key, line in folded(recipe.systems["spring"], recipe.experiments[name]).set.items()}


def test_a_recipe_copied_back_is_the_same_recipe():
    text = to_yaml(read())
    assert "k: 3 N/cm  # p. 2: we take 3 N/cm # here" in text
    assert merged(read_recipe(text), read()) == read()


def test_moving_a_guess_to_set_confirms_it():
    text = to_yaml(read()).replace("    assume:\n", "")
    assert merged(read_recipe(text), read()).systems["spring"].set["x(0)"].origin == "user"


def test_a_value_corrects_the_primary_and_only_fills_gaps_in_the_others():
    recipe = merged(Recipe(set={"k": "5", "x(0)": "2", "m": "7"}, figure="2"), read())
    assert list(recipe.experiments) == ["fig-2", "fig-1"]
    assert values(recipe, "fig-2") == {"k": "5", "x(0)": "2", "m": "7"}
    assert values(recipe, "fig-1") == {"k": "3 N/cm", "x(0)": "2", "m": "1"}


def test_a_value_that_replaces_the_primarys_own_stays_with_it():
    recipe = read()
    del recipe.experiments["fig-2"].set["m"]
    assert "m" not in values(merged(Recipe(set={"m": "7"}), recipe), "fig-2")


def test_a_system_with_equations_takes_nothing_from_the_reader():
    recipe = merged(read_recipe("systems:\n  spring:\n    equations: 1"), read())
    assert (list(recipe.experiments), recipe.systems["spring"].set) == (["spring"], {})


def test_a_system_without_equations_corrects_the_readers():
    recipe = merged(read_recipe("systems:\n  spring:\n    set: {k: 4}"), read())
    assert values(recipe, "fig-2") == {"k": "4", "x(0)": "1", "m": "2"}


def test_a_few_values_are_curves_and_share_their_unit():
    recipe = with_curves_apart(merged(Recipe(vary={"m": "1, 2 kg", "k": "1:2:9"}), read()))
    assert [run.set["m"].text for run in recipe.experiments.values()] == ["1 kg", "2 kg", "2"]
    assert [list(run.vary) for run in recipe.experiments.values()] == [["k"], ["k"], []]


def test_one_curve_can_be_made_the_primary():
    user = read_recipe("figure: fig-2-m-4\nexperiments:\n  fig-2:\n    vary: {m: '3, 4'}")
    assert next(iter(merged(user, read()).experiments)) == "fig-2-m-4"


def test_an_unknown_figure_lists_those_there_are():
    with pytest.raises(UsageError, match="There are some for 1, 2"):
        merged(Recipe(figure="3"), read())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("systems:\n  a:\n    equatons: 1", "line 3: there is no key `systems.a.equatons`. Did you mean `equations`?"),
        ("systems:\n  a: 1", "line 2: `systems.a` can't be '1': write `key: value` lines"),
        ("experiments:\n  a:\n    show:\n      z: t", "line 4: there is no key `experiments.a.show.0.z`"),
        ("vary:\n  a: {from: 1}", "line 2: `vary` is wrong: the range of a takes `from` and `to`"),
        ("set:\n  a: [1, 2]", "line 2: `set.a` is wrong: write one value here"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, message):
    with pytest.raises(UsageError) as raised:
        read_recipe(text)
    assert message in str(raised.value)


@given(st.text(st.sampled_from("a1 -,:#'\"{}[]&*!|>%@`\\~=é\n"), min_size=1, max_size=8).filter(str.strip))
def test_any_text_is_written_as_text(text):
    line = Line(text=" ".join(text.split()), source=Source(page=1, quote=text))
    system = read_recipe(to_yaml(Recipe(systems={"a": System(meanings={line.text: line}, stop=[line])}))).systems["a"]
    assert [system.meanings[line.text].text, system.stop[0].text] == [line.text] * 2


def test_the_manual_names_every_key_and_its_recipe_compiles():
    assert not [key for kind in (Recipe, Experiment) for key in kind.model_fields if f"`{key}`" not in MANUAL]
    recipe = with_curves_apart(read_recipe(re.findall("```yaml\n(systems:.*?)```", MANUAL, re.S)[0]))
    found = [compile_experiment(recipe, name, Catalogue([])) for name in recipe.experiments]
    assert [(one.missing, one.doubts) for one in found] == [([], [])] * 3


def test_the_written_recipes_fit_the_schema():
    validator = jsonschema.Draft202012Validator(file_schema())
    for path in (ROOT / "benchmarks/recipes").glob("*.yaml"):
        text = path.read_text("utf-8")
        assert read_recipe(text).systems
        validator.validate(yaml.load(text, yaml.BaseLoader))
    assert not validator.is_valid({"systems": {"a": {"equatons": 1}}})


def test_a_flag_answers_the_primary_experiments_own_doubt():
    doubt = "doubts: [{question: 'Is k = 2?', remedy: '--set \"k=2\"'}]"
    ours = read_recipe(f"systems: {{a: {{equations: [1]}}}}\nexperiments: {{b: {{system: a, {doubt}}}}}")
    assert merged(read_recipe("set: {m: 1}"), ours).experiments["b"].doubts
    assert not merged(read_recipe("set: {k: 3}"), ours).experiments["b"].doubts
