"""What tables and figures say about known results."""

import pytest

from common.report.wording import FORMATS


def test_listing_follows_the_filters_order(filled):
    words = "table step=library,cpu count=2^24 show=step,time_us,copy_share label.cpu='One | core'"
    assert filled(words).splitlines() == [
        "| Step | Time | Share of a copy's speed |",
        "| --- | ---: | ---: |",
        "| library | 50.0 µs | 97% |",
        r"| One \| core | 20.0 ms | – |",
    ]


def test_not_leaves_rows_out(filled):
    text = filled("table step=library,cpu count=2^24 not.step=cpu show=step,time_us")
    assert text.splitlines()[2:] == ["| library | 50.0 µs |"]


def test_least_keeps_a_row_of_each_case(page, filled):
    (page.parent / "results" / "sweep.csv").write_text(
        "case,count,peer_ratio\nscan,256,2\nscan,359,0.9\nsort,256,1.2\nsort,359,1.5\n"
    )
    text = filled("table file=results/sweep.csv least=peer_ratio show=case,peer_ratio,count")
    assert text.splitlines()[2:] == ["| scan | 0.90× | 359 |", "| sort | 1.20× | 2⁸ |"]


def test_pivot_sorts_numbers_and_names_the_best(filled):
    assert filled("table study=block rows=step columns=block_size best=min").splitlines() == [
        "| Step | 32 | 128 | 1,024 | Fixed | Best |",
        "| --- | ---: | ---: | ---: | ---: | ---: |",
        "| naive | – | **30.0 µs** | 40.0 µs | – | 128 |",
        "| shared | 25.0 µs | 20.0 µs | **10.0 µs** | – | 1,024 |",
        "| cub | – | – | – | 5.00 µs | – |",
    ]


def test_pivot_bolds_the_greatest_rate(filled):
    text = filled("table step=naive rows=count columns=block_size value=frames_per_second bold=max")
    assert text.splitlines()[2] == "| 2⁹ | **33,333** | 25,000 |"


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("step=library count=2^24 value=peer_ratio", "1.18×"),
        ("step=library count=16777216 unit=ms", "0.0500 ms"),
        ("step=library count=2^24 value=items_per_second", "336 G"),
        ("step=library count=2^10..2^12 value=peer_ratio take=geomean", "4.00×"),
        ("step=cpu take=max", "20.0 ms"),
        ("step=library count=2^24 versus.step=cpu", "400×"),
        ("step=library versus.step=cpu take=min", "0.12×"),
        ("step=shared block_size=128 versus.step=naive", "1.50×"),
        ("step=shared block_size=128 versus.step=cub", "0.25×"),
        ("step=shared fastest=block_size versus.step=naive", "3.00×"),
        ("step=shared fastest=block_size value=block_size", "1,024"),
        ("study=block block_size= value=step", "cub"),
        ("step=library versus.step=cpu crossover=count", "2¹⁴"),  # not the lone win at 2¹⁰
        ("results/profile.csv kernel=scattered phase=search value=read_bytes", "2.50 MB"),
        (
            "results/profile.csv kernel=scattered phase=search versus.kernel=coherent"
            " value=sectors_ratio",
            "3.00×",
        ),
    ],
)
def test_figure(filled, words, wanted):
    assert filled(f"figure {words}") == wanted


@pytest.mark.parametrize(
    ("name", "number", "wanted"),
    [
        ("time", 9.996, "10.0 µs"),
        ("time", 999.7, "1.00 ms"),
        ("time", 2.5e6, "2.50 s"),
        ("us", 12345.6, "12,346 µs"),
        ("power", 1e6, "1,000,000"),
        ("share", 0.004, "0.4%"),
    ],
)
def test_format(name, number, wanted):
    assert FORMATS[name](number) == wanted
