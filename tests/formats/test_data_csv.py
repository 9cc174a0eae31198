from collections import Counter
from random import Random

import pytest

import cmlang
from cmlang import Dag, Error, Structure, Table
from cmlang.formats import data_csv
from cmlang.source import Source
from tests.numeric_support import cells, close, joint_of, part, random_model, summed
from tests.support import AWKWARD_NAMES

CLEAN = "rain,wet\nno,no\nno,no\nno,yes\nyes,yes\n"
GRAPH = Dag([("rain", "wet")])


@pytest.fixture
def fit(tmp_path):
    def run(text, model=GRAPH, *states, **options):
        (tmp_path / "d.csv").write_bytes(text.encode())
        return cmlang.fit(model, tmp_path / "d.csv", *states, **options)

    return run


def numbers(network):
    return [table.values.ravel().tolist() for table in network.tables.values()]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").rstrip(),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("rain,wet", "Rain,WET") + "\n\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Garden, 2020\n\n" + CLEAN,
        '"","wet","rain"\n"1","no","no"\n"2","no","no"\n"3","yes","no"\n"4","yes","yes"\n',
    ],
)
def test_a_file_as_people_save_it_gives_the_counts(fit, text, capsys):
    network = fit(text)
    assert network.states == {"rain": ("no", "yes"), "wet": ("no", "yes")}
    assert numbers(network) == [[0.75, 0.25], [2 / 3, 1 / 3, 0, 1]]
    assert not capsys.readouterr().err


def test_a_pseudocount_is_added_to_each_cell(fit):
    assert numbers(fit(CLEAN, pseudocount=1)) == [[4 / 6, 2 / 6], [3 / 5, 2 / 5, 1 / 3, 2 / 3]]
    model = fit(CLEAN, Structure([["rain", "wet"]]), pseudocount=0.5)
    assert model.tables[0].values.ravel().tolist() == [2.5 / 6, 1.5 / 6, 0.5 / 6, 1.5 / 6]


def test_missing_cells_and_empty_rows_are_reported(fit, capsys):
    network = fit(CLEAN + "yes,\n,\nyes,NA\n#DIV/0!,no\n")
    assert numbers(network) == [[0.5, 0.5], [2 / 3, 1 / 3, 0, 1]]
    notes = capsys.readouterr().err
    assert "3 missing cells (1 of rain; 2 of wet)" in notes and "1 empty row" in notes


@pytest.mark.parametrize("model", [GRAPH, Structure([["rain"], ["rain", "wet"]])])
def test_an_unseen_configuration_is_reported_and_uniform(fit, model, capsys):
    result = fit(CLEAN.upper(), model, {"rain": ["no", "yes", "snow"], "wet": ["yes", "no"]})
    assert "never shows 1 configuration (rain = snow in" in capsys.readouterr().err
    after = cmlang.prob(cmlang.do(result, {"rain": "snow"}), "wet")
    assert (after.states["wet"], after.values.tolist()) == (("yes", "no"), [0.5, 0.5])


def test_a_declared_state_is_never_taken_for_a_missing_cell(fit):
    network = fit("region\nNA\nEU\nNA\nNA\n", Dag(nodes="region"), {"region": ["NA", "EU"]})
    assert numbers(network) == [[0.75, 0.25]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ("rain,wet\n", "no rows below it"),
        ("rain,wett\nno,no\n", "d.csv:1:1: error: the header has no column for `wet`"),
        ("rain,wet,rain\nno,no,no\n", "names `rain` twice"),
        (CLEAN + "no\n", "d.csv:6:1: error: this row has 1 cell, and the header has 2"),
        (CLEAN + "no,no,no\n", "this row has 3 cells"),
        (CLEAN + CLEAN, "d.csv:6:1: error: this row repeats the header"),
        (CLEAN + "Total,4\n", "d.csv:6:1: error: this looks like a row of units or totals"),
        (CLEAN.replace("wet", "wet\nmm,"), "d.csv:2:1: error: this looks like a row of units"),
        (CLEAN + "Yes,no\n", "both `Yes` and `yes`"),
        ("rain,wet\n1,0\n1.0,1\n", "both `1` and `1.0`"),
        ("rain,wet\n1,0\n\uff11,1\n", "both `1` and `\uff11`"),
        ("rain,wet\nno,\n", "`wet` has only missing cells"),
        (CLEAN + 'no,"no\n', "never closed"),
    ],
)
def test_a_doubtful_file_is_refused(fit, text, message):
    with pytest.raises(Error) as caught:
        fit(text)
    assert message in str(caught.value)


def test_a_state_that_the_model_lacks_is_refused_at_its_line(fit):
    with pytest.raises(Error, match=r"d\.csv:6:1: error: `snow` is not a state of `rain`"):
        fit(CLEAN + "snow,no\n", fit(CLEAN))


def test_samples_follow_the_joint_and_fit_counts_them(tmp_path):
    for seed in range(25):
        model = random_model(Random(seed))
        rows, truth = cmlang.sample(model, 4000, seed=seed), joint_of(model)
        counts = Counter(frozenset(zip(rows.variables, row, strict=True)) for row in rows)
        shares = {cell: counts[cell] / 4000 for cell in truth}
        assert shares == pytest.approx(truth, abs=0.035)
        assert all(truth[cell] for cell in counts)
        assert rows == cmlang.sample(model, 4000, seed=seed)
        cmlang.save(rows, tmp_path / "d.csv")
        fitted = cmlang.fit(model, tmp_path / "d.csv")
        assert fitted.structure == model.structure
        network = cmlang.fit(cmlang.tonetwork(model), tmp_path / "d.csv")
        assert joint_of(fitted) == close(joint_of(network))
        for table in network.tables.values():
            below, both = summed(shares, table.given), summed(shares, table.scope)
            assert {c: p * below[part(c, table.given)] for c, p in cells(table).items()} == close(
                both
            )


@pytest.mark.parametrize(
    "text", [*AWKWARD_NAMES, "+x", "-x", "@x", "-1", "'=a", "''", "'a", "NA", "?", "a;b"]
)
def test_any_text_stays_text_and_reads_back(text):
    for names in ([text], [text, "z"]):
        rows = cmlang.sample(Table(names, [1], dict.fromkeys(names, (text,))), 3)
        written = data_csv.write(rows)
        assert data_csv.read(Source(written), rows.variables, {}) == (rows, None)
        starts = {cell.strip('"')[:2] for line in written.split("\n") for cell in line.split(",")}
        assert not any(start.startswith(tuple("=+-@")) for start in starts - {"-1"})


@pytest.mark.parametrize("text", [" a", "a\n", "\t=1", "a\rb", "sep=;"])
def test_text_that_would_not_read_back_is_refused(text):
    with pytest.raises(Error, match="CSV cannot hold"):
        data_csv.write(cmlang.sample(Table(text, [1, 0]), 1))


def fitted_a(tmp_path, text, **options):
    (tmp_path / "d.csv").write_text(text)
    model = cmlang.fit(cmlang.Dag([("A", "B")]), tmp_path / "d.csv", **options)
    return model.tables["A"].values.tolist()


def test_a_table_of_frequencies_is_never_taken_for_cases(tmp_path, capsys):
    text = "A,B,Freq\nyes,no,90\nno,yes,5\nyes,yes,3\nno,no,2\n"
    assert fitted_a(tmp_path, text, counts="Freq") == pytest.approx([0.07, 0.93])
    assert fitted_a(tmp_path, text + "no,NA,100", counts="Freq") == pytest.approx([0.535, 0.465])
    with pytest.raises(cmlang.Error, match="counts: Freq"):
        fitted_a(tmp_path, text)
    with pytest.raises(cmlang.Error, match="a count is a number"):
        fitted_a(tmp_path, text + "no,no,-1", counts="Freq")
    assert fitted_a(tmp_path, text + "no,no,7") == pytest.approx([0.6, 0.4])
    assert "`Freq` is not used" in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        '"A","B"\n"1","no","x"\n"2","yes","y"\n"3","yes","x"\n"4","yes","y"\n',
        "A,B\nNA,z\nno,x\nyes,y\nyes,x\nyes,y\n",
        "A,B\nno,x\nyes,y\n<NA>,x\nyes,x\nyes,y\n",
    ],
)
def test_row_names_and_missing_cells_as_r_and_pandas_write_them(tmp_path, text):
    assert fitted_a(tmp_path, text) == [0.25, 0.75]
