"""Tables as people save them give the clean file's numbers, or an error that names the cause."""

import gzip

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from mirrorlab.tables import TableSpec, size
from mirrorlab.tables.block import read_block


def read(file, **options):
    return read_block(TableSpec(file=file, **{"kind": "losses"} | options))


def under_header(table, row):
    header, rest = table.to_csv().split("\n", 1)
    return f"{header}\n{row}\n{rest}"


def german(number):
    return f"{number:,.4f}".translate(str.maketrans(",.", ".,"))


SAVED = {
    "clean": lambda t: t.to_csv(),
    "semicolons": lambda t: t.to_csv(sep=";"),
    "tabs": lambda t: t.to_csv(sep="\t"),
    "spaces": lambda t: t.to_string(index=False),
    "decimal commas": lambda t: t.to_csv(sep=";", decimal=","),
    "decimal commas, tabs": lambda t: t.to_csv(sep="\t", decimal=","),
    "decimal commas, quoted": lambda t: t.to_csv(decimal=","),
    "decimal commas alone": lambda t: t.to_csv(sep=";", decimal=",", header=False, index=False),
    "thousands": lambda t: t.map("{:,.4f}".format).to_csv(),
    "German thousands": lambda t: t.map(german).to_csv(sep=";", date_format="%d.%m.%Y"),
    "dollars": lambda t: t.map("${}".format).to_csv(),
    "rupees": lambda t: t.map("₹ {}".format).to_csv(),
    "bars": lambda t: t.to_csv(sep="|"),
    "dated footer": lambda t: t.to_csv(index=False) + "Source: X, Inc.\nCopyright 2024\n",
    "byte-order mark": lambda t: "\ufeff" + t.to_csv(header=False, index=False),
    "CRLF": lambda t: t.to_csv(lineterminator="\r\n"),
    "CR": lambda t: t.to_csv(lineterminator="\r"),
    "title": lambda t: "Prices, daily, 2024\n\n" + t.to_csv(),
    "padded title": lambda t: "Prices;;;\nRate;0,05;;\n;;;\n" + t.to_csv(sep=";", decimal=","),
    "dated title": lambda t: "Prices 2024-01-01 on, daily, close, USD\n" + t.to_csv(),
    "title, no header": lambda t: "Prices in 2024\n" + t.to_csv(header=False),
    "comments": lambda t: (
        "# a, b; c\n" + t.to_csv().replace("\n2024-02-01", "\n# 1, 2\n2024-02-01")
    ),
    "footer": lambda t: t.to_csv(index=False) + "\nSource: the exchange\n",
    "units": lambda t: under_header(t, ",USD,USD,USD"),
    "no header": lambda t: t.to_csv(header=False),
    "numbers alone": lambda t: t.to_csv(header=False, index=False),
    "empty rows": lambda t: t.to_csv().replace("\n2024-02", "\n\n,,,\n2024-02"),
    "dated empty row": lambda t: under_header(t, "2023-12-31,,,"),
    "trailing separator": lambda t: t.to_csv().replace("\n", ",\n"),
    "index": lambda t: t.reset_index(drop=True).to_csv(),
    "index and dates": lambda t: t.reset_index().to_csv(),
    "R's row names": lambda t: t.reset_index(drop=True).to_csv(index_label=False),
    "pandas' own names": lambda t: pd.DataFrame(t.to_numpy()).to_csv(),
    "pandas' own names, no index": lambda t: pd.DataFrame(t.to_numpy()).to_csv(index=False),
    "numbers for tickers": lambda t: t.set_axis([7203, 6758, 9984], axis=1).to_csv(),
    "a ticker T": lambda t: t.set_axis(["T", "Index", "3M"], axis=1).to_csv(index=False),
    "newest first": lambda t: t[::-1].to_csv(),
    "newest first, day first": lambda t: t[::-1].to_csv(date_format="%d/%m/%Y"),
    "newest first, month first": lambda t: t[::-1].to_csv(date_format="%m/%d/%y"),
    "newest first, month names": lambda t: t[::-1].to_csv(date_format="%b %d, %Y"),
    "newest first, digits": lambda t: t[::-1].to_csv(date_format="%Y%m%d", header=False),
    "newest first, months": lambda t: t.set_axis(pd.date_range("2019", periods=60, freq="MS"))[
        ::-1
    ].to_csv(date_format="%b-%y"),
    "newest first, in one year": lambda t: t.set_axis(
        pd.MultiIndex.from_product([[2024], range(60)], names=["year", "day"])
    )[::-1].to_csv(),
    "newest first, times": lambda t: t[::-1].tz_localize("CET").to_csv(),
}


@pytest.mark.parametrize("way", SAVED)
def test_text_gives_the_clean_numbers(way, prices, save):
    np.testing.assert_array_equal(read(save(SAVED[way](prices))).values, prices)


def test_packed_files_arrays_and_workbooks_give_the_clean_numbers(prices, save, tmp_path):
    np.save(tmp_path / "t.npy", prices.to_numpy())
    np.savetxt(tmp_path / "t.txt", prices, header="A B C")
    prices[::-1].to_excel(tmp_path / "t.xlsx", startrow=2, startcol=1)
    save(gzip.compress(prices.to_csv().encode()), "t.csv.GZ")
    packed = ["t.bz2", "t.xz", "t.zip"]
    for name in packed:
        prices.to_csv(tmp_path / name)
    for name in ["t.npy", "t.txt", "t.xlsx", "t.csv.GZ", *packed]:
        block = read(tmp_path / name)
        np.testing.assert_array_equal(block.values, prices)
        assert block.columns == (["1", "2", "3"] if name == "t.npy" else ["A", "B", "C"])


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    arrays(
        float, array_shapes(min_dims=2, max_dims=2, min_side=2), elements=st.floats(-1e30, 1e30)
    ),
    st.sampled_from([(",", "."), (";", ","), ("\t", ".")]),
)
def test_every_digit_survives(save, values, marks):
    table = pd.DataFrame(values).add_prefix("x")
    file = save(table.to_csv(sep=marks[0], decimal=marks[1]))
    np.testing.assert_array_equal(read(file).values, values)


def test_all_that_is_left_out_is_reported(prices, save):
    table = prices.assign(Note="fine", Blank=np.nan)[::-1]
    block = read(save("Title\n" + table.to_csv() + "2023-12-31,,,,,\n"), columns=["c,A"])
    assert block.columns == ["C", "A"]
    assert block.notes == [
        "set aside as time: Date",
        "not chosen: B",
        "set aside as labels: Note",
        "set aside as empty: Blank",
        "titles, comments and empty rows skipped: 1",
        "rows skipped without numbers: 1",
        "reversed the rows, which were newest first",
    ]


@pytest.mark.parametrize(
    ("text", "message", "option", "expected"),
    [
        ("a;b\n1.234;2.500\n", "--decimal", {"decimal": "comma"}, [[1234, 2500]]),
        ("a\tb\n1,234\t2,500\n", "--decimal", {"decimal": "comma"}, [[1.234, 2.5]]),
        ("0,1\n1,0\n", "--no-header", {"header": False}, [[0, 1], [1, 0]]),
        ("0,1\n1,0\n", "--header", {"header": True}, [[1, 0]]),
        ("x,1,0\n1,0,1\n0,1,1\n", "--header", {"header": True}, [[1, 0, 1], [0, 1, 1]]),
        ("7,9\n" + "0.5,1.5\n" * 4, "--header", {"header": True}, [[0.5, 1.5]] * 4),
        ("1,5\n2,7\n3,4\n", "one number or two", {"columns": ["2"]}, [[5], [7], [4]]),
        ("1,5\n-2,25\n3\n", "one number or two", {"decimal": "comma"}, [[1.5], [-2.25], [3]]),
        ("a\n1.234,5\n7,25\n", "--decimal comma", {"decimal": "comma"}, [[1234.5], [7.25]]),
        ("|a\n0|1,5\n1|2,5\n2|1,5\n", "--decimal", {"decimal": "comma"}, [[1.5], [2.5], [1.5]]),
        ("1,5 2,5\n7,5 1,25\n", "--decimal", {"decimal": "comma"}, [[1.5, 2.5], [7.5, 1.25]]),
        ("9,5\n2,25\n", "--decimal point", {"decimal": "point"}, [[9, 5], [2, 25]]),
        ("9,5\n2,25\n", "one number or two", {"columns": ["1,2"]}, [[9, 5], [2, 25]]),
        ("0,1\n9,5\n2,25\n", "one number or two", {"header": True}, [[9, 5], [2, 25]]),
        ("d,a\n02/01/2024,5\n01/02/2024,6\n", "--order", {"order": "newest-first"}, [[6], [5]]),
        (",a\n2,5\n1,6\n0,4\n", "--order", {"order": "oldest-first"}, [[5], [6], [4]]),
        ("a,b\n1,5.5K\n3,4.2K\n", "'b' may be numbers", {"exclude": ["b"]}, [[1], [3]]),
        ("a,b\n1/3,5\n1/2,6\n", "'a' may be data", {"exclude": ["a"]}, [[5], [6]]),
        ("a,b\n1,\n3,4\n", "--skip-incomplete", {"skip_incomplete": True}, [[3, 4]]),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(text, message, option, expected, save):
    with pytest.raises(ValueError, match=message):
        read(save(text))
    np.testing.assert_array_equal(read(save(text), **option).values, expected)


@pytest.mark.parametrize(
    "options",
    [
        {"columns": ["CO2"]},
        {"header": True},
        {"kind": "regression", "target": "CO2"},
        {"kind": "regression", "target": "2"},
    ],
)
def test_only_the_decimal_mark_settles_commas_below_one_name(options, save):
    with pytest.raises(ValueError, match="one number or two"):
        read(save("CO2\n101,25\n99,5\n100,75\n"), **options)


def test_decimal_commas_do_not_merge_two_named_columns(save):
    file = save("a,b\n5,6\n7,25\n")
    with pytest.raises(ValueError, match="commas seem to separate its names"):
        read(file, decimal="comma")
    np.testing.assert_array_equal(read(file, decimal="point").values, [[5, 6], [7, 25]])


def test_a_lone_column_of_prices_with_decimal_commas_is_not_two_assets(prices, save):
    file = save(prices.B.to_csv(sep=";", decimal=",", header=False, index=False))
    with pytest.raises(ValueError, match="one number or two"):
        read(file, kind="prices", header=False)
    np.testing.assert_array_equal(read(file, decimal="comma").values, prices[["B"]])


def test_a_label_may_begin_as_a_comment_does(save):
    block = read(save("name,a,b\n#one,-$1.50,2\n# a remark, 7\n#two,$2.50,1\n"))
    np.testing.assert_array_equal(block.values, [[-1.5, 2], [2.5, 1]])


def test_a_workbook_with_several_tables_asks_for_the_sheet(prices, tmp_path):
    with pd.ExcelWriter(file := tmp_path / "t.xlsx") as writer:
        prices.to_excel(writer, sheet_name="open")
        (2 * prices).to_excel(writer, sheet_name="close")
    with pytest.raises(ValueError, match=r"open, close.*--sheet"):
        read(file)
    np.testing.assert_array_equal(read(file, sheet="close").values, 2 * prices)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "no rows of numbers"),
        ("a,b\n", {}, "no row"),
        ("a,b,c\n#DIV/0!,1,0\n1,1,0\n0,1,1\n", {}, "row 2, column 'a': '#DIV/0!' is not"),
        ("a,b,c\nx,1,\n1,0,1\n0,1,1\n", {}, "row 2, column 'a': 'x' is not"),
        ("a,b\n1.5,2\n2.5,1\nx,y\n", {}, r"row 4 \(x, y\) has no numbers"),
        (",a\n0,2.5\n1,1.5\nSumme,4\n", {}, "row 4 has no index"),
        ("k,2019,2020\nx,1,2\ny,5,2\n", {}, "row 1 could be names or data"),
        ("low,more\nhigh,2\nhigh,4\nlow,2\n", {}, "row 1 could be names or data"),
        ("x,1.5,\n1.5,2,3\n2.5,1,3\n", {}, "row 1 could be names or data"),
        ("a\n1,5\n7,25\n", {}, "If commas mark decimals"),
        ("0\n1.5\n7.25\n", {}, "row 1 could be names or data"),
        ("a,b\n1.5,2%\n2.5,3%\n", {}, "row 2, column 'b': '2%' is not"),
        ("a,b\n1,5,2,5\n2,5,3,5\n", {}, "2 names, but the rows below have 4"),
        ("a,b\n1.5,2\n1,234.5,3\n2.5,1\n2.5,4\n", {"columns": ["a"]}, "row 3 has 3 fields"),
        ("a,b\n1.5,2\n,3\n2.5,1\n", {"columns": ["a"]}, "row 3, column 'a': the value is missing"),
        ("d,a\n2024-01-01,1\n2024-01-02,3\nTotal,4\n", {}, r"row 4 \(Total\) sums up"),
        ("d,a\n2024-01-02,1\n2024-01-03,3\n2024-01-01,4\n2024-01-05,4\n", {}, "row 4 is out of"),
        ("a,b\n1,2\n", {"columns": ["c"]}, "no column 'c' among a, b"),
        ("a,a,b\n1,2,3\n", {"columns": ["a"]}, "position: 1, 2"),
        ("a,b\n1,2\n", {"columns": ["a", "A"]}, "twice"),
        ("a,b\n1,2\n", {"kind": "regression"}, "--target: one of a, b"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(text, options, message, save):
    with pytest.raises(ValueError, match=message):
        read(save(text), **options)


@pytest.mark.parametrize("name", ["t.npy", "t.xlsx", "t.csv.gz"])
def test_a_file_that_is_not_what_its_name_says_is_refused(name, save):
    with pytest.raises(ValueError, match=r"[Nn]ot a (NumPy|zip|gzip)"):
        read(save("a,b\n1,2\n" * 5, name))


def test_the_limit_admits_a_million_rows_by_a_hundred_columns():
    size.check_size(10**6, 101)
    with pytest.raises(ValueError, match="10,000,000 rows by 100 columns"):
        size.check_size(10**7, 100)


@pytest.mark.parametrize(("name", "pack"), [("t.csv", bytes), ("t.csv.gz", gzip.compress)])
def test_too_much_text_is_refused_unparsed(name, pack, save, monkeypatch):
    monkeypatch.setattr(size, "MAX_CELLS", 100_000)
    monkeypatch.delattr(pd, "read_csv")
    digits = np.random.default_rng(0).integers(10**8, 10**9, (60_000, 2))
    text = "".join(f"{a},{b}\n" for a, b in digits.tolist())
    with pytest.raises(ValueError, match=r"too large: about [56]\d,\d{3} rows by 2 columns"):
        read(save(pack(text.encode()), name), decimal="point")


def test_too_large_an_array_or_workbook_is_refused_unread(tmp_path):
    with (tmp_path / "t.npy").open("wb") as file:
        header = {"descr": "|u1", "fortran_order": False, "shape": (3 * 10**6, 100)}
        np.lib.format.write_array_header_1_0(file, header)
        file.truncate(file.tell() + 3 * 10**8)
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["ZZ1000000"] = 1
    workbook.save(tmp_path / "t.xlsx")
    for name in ["t.npy", "t.xlsx"]:
        with pytest.raises(ValueError, match="too large: about"):
            read(tmp_path / name)
