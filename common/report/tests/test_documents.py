"""Finding markers, quoting files, checking for staleness, and the errors."""

import pytest

FIGURE = "<!-- figure step=cub --><!-- end -->"


def test_check_fails_until_published_and_writes_nothing(page, publish):
    text = f"Before {FIGURE} after.\n\n<!-- table step=cub\n show=step -->\n<!-- end -->\nLast.\n"
    assert publish(text, "--check") == 1
    assert page.read_text() == text
    assert publish(text) == 0
    fresh = page.read_text()
    assert fresh.startswith("Before <!-- figure step=cub -->5.00 µs<!-- end --> after.\n")
    assert fresh.endswith("| cub |\n\n<!-- end -->\nLast.\n")
    assert publish(fresh, "--check") == 0


def test_benchmarks_are_checked_and_published_too(page, publish):
    benchmarks = page.with_name("BENCHMARKS.md")
    benchmarks.write_text(f"It takes {FIGURE}")
    assert publish("", "--check") == 1
    assert publish("") == 0
    assert "5.00 µs" in benchmarks.read_text()


def test_code_and_other_comments_are_left_alone(page, publish):
    text = f"````md\n```\n{FIGURE}\n````\nSee `{FIGURE}`.\n<!-- tables follow -->\n~~~\n{FIGURE}\n"
    assert publish(text) == 0
    assert page.read_text() == text


def test_tested_on(filled):
    wanted = "Tested on **Test card**; driver 1.2; commit `abc123`. Settings: runs: 9."
    assert filled("tested-on") == wanted


def test_tested_on_leaves_out_what_the_machine_lacks(page, filled):
    (page.parent / "cpu.csv").write_text("# card: none\n# cpu: Test\n# driver: unknown\nstudy\n")
    assert filled("tested-on file=cpu.csv") == "Tested on Test."


def test_included_text_may_hold_fences_and_markers(page, publish, filled):
    (page.parent / "out.txt").write_text("```\ntwo\nthree\n<!-- end -->\n")
    assert filled("include out.txt lines=1..2,4..") == "````text\n```\ntwo\n...\n<!-- end -->\n````"
    assert publish(page.read_text(), "--check") == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (FIGURE, "must not start a line"),
        (f"  - {FIGURE}", "must not start a line"),
        ("A <!-- tested-on --><!-- end -->", "must start its line"),
        ("A <!-- figure step=cub -->", "has no <!-- end -->"),
        ("<!-- tabel --><!-- end -->", "follows none of"),
        ("A <!-- figure step=naive --><!-- end -->", "they differ in block_size"),
        ("A <!-- figure step=cub value=peer_ratio --><!-- end -->", "is empty"),
        ("A <!-- figure step=cub versus.step=cpu --><!-- end -->", "no row for the comparison"),
        ("A <!-- figure step=cpu versus.step=library crossover=count --><!-- end -->", "crossover"),
        ("<!-- table show=step step=cub,niave --><!-- end -->", "no row has step=niave"),
        ("<!-- table show=step stpe=cub --><!-- end -->", "stpe is neither"),
        ("<!-- table show=speed --><!-- end -->", "no column speed"),
        ("<!-- table show=step case='scan --><!-- end -->", "no closing quotation"),
        ("<!-- table show=step file=absent.csv --><!-- end -->", "absent.csv"),
        ("<!-- include results/profile.csv lines=2..99 --><!-- end -->", "the file's 5 lines"),
    ],
)
def test_error_names_the_place_and_spares_the_file(page, publish, capsys, line, message):
    text = f"Good {FIGURE}\n\n{line}\n"
    assert publish(text) == 1
    error = capsys.readouterr().err
    assert error.startswith(f"{page}:3: ")
    assert message in error
    assert page.read_text() == text


def test_unmeasured_words_stand_in_only_for_a_missing_file_or_study(page, publish):
    assert (
        publish('<!-- table file=absent.csv show=step unmeasured="Not yet." -->\n<!-- end -->') == 0
    )
    assert "-->\n\nNot yet.\n\n<!-- end" in page.read_text()
    assert publish('A <!-- figure step=cub unmeasured="unknown" --><!-- end -->') == 0
    assert "-->5.00 µs<!-- end" in page.read_text()
    assert publish('A <!-- figure study=new unmeasured="unknown" --><!-- end -->') == 0
    assert "-->unknown<!-- end" in page.read_text()
    assert publish('A <!-- figure step=cbu unmeasured="unknown" --><!-- end -->') == 1
