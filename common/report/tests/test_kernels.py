"""Including a function or a struct from its source, by name."""

import pytest

PAIR = "struct alignas(8) pair {\n    int a, b;\n};"
SHIFT = """\
// Calls add(a, b).
template <int N>
__global__ void __launch_bounds__(1024)
    shift(int *to,
          int count)
{
    // begin exercise shift
    if (count) {
        to[0] = add(1, 2);
    }

    // end exercise; the starter has: return;
}"""
ADD = "/* Two\n * lines. */\nint add(int a, int b)\n{\n    return a + b;\n}"
OTHERS = """\
int add(int a, int b);
int declared(void);
int shift_more(int a)
{
}
void twice(int a)
{
}
void twice(float a)
{
}"""


@pytest.fixture(autouse=True)
def source(page):
    (page.parent / "step.cu").write_text(f"// The file.\n\n{OTHERS}\n{PAIR}\n{ADD}\n\n{SHIFT}\n")


def test_definitions_come_whole_in_the_order_asked(filled):
    assert filled("include step.cu name=add,pair") == f"```cuda\n{ADD}\n\n{PAIR}\n```"


def test_exercise_marks_are_dropped(filled):
    wanted = "\n".join(line for line in SHIFT.split("\n") if "exercise" not in line)
    assert filled("include step.cu name=shift") == f"```cuda\n{wanted}\n```"
    assert "exercise" not in filled("include step.cu")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("name=absent", "0 definitions of absent"),
        ("name=declared", "0 definitions of declared"),
        ("name=twice", "2 definitions of twice"),
        ("name=add lines=1..2", "not both"),
    ],
)
def test_a_name_must_have_one_definition(publish, capsys, words, message):
    assert publish(f"<!-- include step.cu {words} -->\n<!-- end -->") == 1
    assert message in capsys.readouterr().err
