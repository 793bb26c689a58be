/* Text as people save it gives the clean file's numbers, or a message that names the cause. */
#include "io_cases.h"

#include "common/io/number.h"
#include "common/io/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define OPTIONS(...) ((read_options){__VA_ARGS__})
#define PLAIN OPTIONS(0)
#define COLUMN(name) OPTIONS(.column = name)
#define AS_TYPE(wanted) OPTIONS(.has_type = true, .type = wanted)

/* Parses a copy without the closing zero, so that a sanitizer sees a read past the end. */
static bool parse(const char *text, read_options options, file_array *array, io_error *error)
{
    upsw_array copy = host_array(strlen(text), UPSW_U8);
    memcpy(copy.data, text, copy.count);
    bool good = parse_text((span){copy.data, copy.count}, &options, array, error);
    free(copy.data);
    return good;
}

static void reads(test *t, const char *text, read_options options, upsw_array wanted)
{
    file_array array;
    io_error error = {0};
    bool good = parse(text, options, &array, &error);
    test_context(t, "%s -> %s", text, error.cause);
    if (CHECK(t, good))
        CHECK_SAME(t, array.items, wanted);
    free(array.items.data);
}

static void refuses(test *t, const char *text, read_options options, const char *words)
{
    file_array array;
    io_error error = {0};
    bool good = parse(text, options, &array, &error);
    test_context(t, "%s -> %s", text, error.cause);
    CHECK(t, !good && (strstr(error.cause, words) || (error.fix && strstr(error.fix, words))));
    free(array.items.data);
}

static void lists(test *t)
{
    static const char *const forms[] = {
        "1 -5 0 12",
        "1\n-5\n0\n12\n",
        "1,-5,0,12\n",
        "1, -5, 0, 12,",
        "1;-5;0;12",
        "1\t-5\t0\t12",
        " 1  -5\n 0  12\n",
        "1 -5\n0\n\n12",
        "1\r-5\r0\r12\r",
        "\uFEFF1\r\n-5\r\n0\r\n12",
        "+1 \u22125 -0 0012",
        "count\n1\n-5\n0\n12",
        "My list\n\nRain in mm\n1\n-5\n0\n12\n",
        "My list\n\"\"\nRain in mm\n1\n-5\n0\n12\n",
        "# made by hand\n#\n# count\n1\n-5\n0\n12\n",
        "\"1\"\n\"-5\"\n0\n12",
        "# made by hand\n1 -5 0 12\n",
        "# made by hand\n1,-5,0,12\n",
        "Scores\n1 -5 0 12\n",
        "Scores\n1;-5;0;12\n",
    };
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        reads(t, forms[i], PLAIN, ITEMS(int64_t, 1, -5, 0, 12));
}

static void tables(test *t)
{
    static const char *const forms[] = {
        "day,rain,sky\n1,0.5,sun\n2,1200,fog\n3,-2.25,sun\n",
        "\uFEFFrain,day\r\n0.5,1\r\n1200,2\r\n-2.25,3",
        "day;rain;sky\n1;0,5;sun\n2;1.200;fog\n3;-2,25;sun\n",
        "sep=;\nday;rain\n1;0.5\n2;1200\n3;-2.25\n",
        "day\tRAIN\tsky\n\t0,5\tsun, wind\n2\t1200\n3\t-2,25\t\n",
        "day, Rain \n1, 0.5\n\n,\n2, \"1,200\"\n3, -2.25\n\n",
        "sky,\"rain\"\n\"a \"\"b\"\",\nc\",\"0,5\"\n5\" of snow,1200\n\"open,\"-2,25\"\n",
        "Rain,,\nSeattle, 2012\n\nday,sky,rain\n1,a;b,.5\n2,c;d,1.2E+3\n3,e;f,-2.25\n",
        "Rain,rain,\n7,0.5,\n8,1200,\n9,-2.25,\n",
        "Station,Seattle\nYear,2012\nday,rain\n1,0.5\n2,1200\n3,-2.25\n",
        "2012 in Seattle\nrain\n0.5\n1200\n-2.25\n",
        "Rain\n\"\"\nday,rain\n1,0.5\n\"\"\n2,1200\n\"\",\"\"\n3,-2.25\n",
        "day;rain\n1;0,5\n2;1\u00A0200,000\n3;-2,25\n",
        "day;rain\n1;0,5\n2;1\u202F200\n3;-2,25\n",
        "day;rain\n1;0.5\n2;1'200.00\n3;-2.25\n",
        "day,rain,sky\t\n1,0.5,sun\t\n2,1200,fog\t\n3,-2.25,sun\t\n",
        "# day rain\n1 0.5\n2 1200\n3 -2.25\n",
        "# Seattle\n# day,rain\n1,0.5\n2,1200\n3,-2.25\n",
        "# year: 2012\n# gauge: 7\n# height: 3\n# kind: 1\nday,rain\n1,0.5\n2,1200\n3,-2.25\n",
        "Three wet days\nday  rain\n  1   0.5\n  2  1200\n  3 -2.25\n",
    };
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        reads(t, forms[i], COLUMN("rain"), ITEMS(double, 0.5, 1200, -2.25));
}

static void columns(test *t)
{
    upsw_array wanted = ITEMS(int64_t, 5, 6);
    reads(t, "a,b\n1,5\n2,6\n", COLUMN("2"), wanted);
    reads(t, "x,5\ny,6\n", COLUMN("2"), wanted);
    reads(t, "Title\nx,5,\ny,6,7\nz,,8\n", OPTIONS(.column = "2", .skip_missing = true), wanted);
    reads(t, ",0\n0,5\n1,6\n", COLUMN("2"), wanted);
    reads(t, "id,2023,2024\n1,0,5\n2,0,6\n", COLUMN("3"), wanted);
    reads(t, "land,2023,2024\nFR,0,5\nDE,0,6\n", COLUMN("2024"), wanted);
    reads(t, "a,Été\n1,5\n2,6\n", COLUMN("éTÉ"), wanted);
    reads(t, "a,ΎΨΟΣ\n1,5\n2,6\n", COLUMN("ύψος"), wanted);
    reads(t, "a,\"Rain \r\n(mm)\"\n1,5\n2,6\n", COLUMN("rain (mm)"), wanted);
    reads(t, "a,\"5\"\" pipe\"\n1,5\n2,6\n", COLUMN("5\" pipe"), wanted);
    refuses(t, "a,\xE9\n1,5\n", COLUMN("\xE8"), "no column");
    refuses(t, "mm,sky\n1,sun\n,rain\nNA,rain\n2,fog\n", COLUMN("rain"), "no column 'rain'");
    refuses(t, "a,b\n1,5\n", PLAIN, "line 1 names the columns 'a', 'b'");
    refuses(t, "a,b\n1,5\n", COLUMN("c"), "no column 'c'");
    refuses(t, "a,b\n1,5\n", COLUMN("3"), "no column '3'");
    refuses(t, "a,a\n1,5\n", COLUMN("a"), "names 2 columns 'a'");
    refuses(t, "1,5,7\n2,6,8\n", PLAIN, "--column");
}

static void headings(test *t)
{
    refuses(t, "price\n1 500\n2 300\n", PLAIN, "line 2 has 2 cells, and the heading on line 1");
    refuses(t, "price\n1,500\n", PLAIN, "line 2 has 2 cells");
    refuses(t, "price\n1 500 000\n", PLAIN, "line 2 has 3 cells");
    refuses(t, "price\n1 500 000\n2 300\n", PLAIN, "line 2");
    refuses(t, "a b\n\"1\" 5 6\n", PLAIN, "--column NUMBER");
    reads(t, "# scores\n1 2 3\n4 5\n", PLAIN, ITEMS(int64_t, 1, 2, 3, 4, 5));
    reads(t, "Scores\n1 2 3\n4 5\n", PLAIN, ITEMS(int64_t, 1, 2, 3, 4, 5));
    reads(t, "# prices\n1 500 200\n", PLAIN, ITEMS(int64_t, 1, 500, 200));
    refuses(t, "\"x\"\n\"1\" 1.5\n\"2\" 2.5\n", PLAIN, "--column NUMBER");
    reads(t, "\"x\"\n\"1\" 1.5\n\"2\" 2.5\n", COLUMN("2"), ITEMS(double, 1.5, 2.5));

    refuses(t, "# x y\n1 10\n2 20\n", PLAIN, "line 1 names the columns 'x', 'y'");
    reads(t, "# x y\n1 10\n2 20\n", COLUMN("y"), ITEMS(int64_t, 10, 20));
    reads(t, "# x y\n1 10\n2 20\n", COLUMN("x"), ITEMS(int64_t, 1, 2));
    refuses(t, "# made in 2012\n1 10\n2 20\n", PLAIN, "--column NUMBER");
    reads(t, "# run 7\n1 10\n2 20\n", COLUMN("2"), ITEMS(int64_t, 10, 20));
    reads(t, "# of cats,age\n1,10\n2,20\n", COLUMN("# of cats"), ITEMS(int64_t, 1, 2));
    reads(t, "# of cats,age\n1,10\n1,20\n", COLUMN("1"), ITEMS(int64_t, 1, 1));
    reads(t, "# name age\n1 Rex 10\n2 Tom 20\n", COLUMN("age"), ITEMS(int64_t, 10, 20));
    reads(t, "# name,age\nRex,\nTom,20\n", OPTIONS(.column = "age", .skip_missing = true),
          ITEMS(int64_t, 20));
    reads(t, "# 1,10\n# 2,20\n", COLUMN("2"), ITEMS(int64_t, 10, 20));
    reads(t, "#,age\n1,10\n2,20\n", COLUMN("age"), ITEMS(int64_t, 10, 20));
    reads(t, "id,days \n1,10\n2,20\n", COLUMN("days "), ITEMS(int64_t, 10, 20));

    static const char *const errors[] = {"#DIV/0!", "#NAME?", "#VALUE!", "####", "Err:502", "ERR"};
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) {
        refuses(t, text_of("%s\n2\n", errors[i]).text, PLAIN, "line 1: '");
        reads(t, text_of("a,%s,3\nb,2,4\n", errors[i]).text, COLUMN("3"), ITEMS(int64_t, 3, 4));
    }
    const char *doubtful = "a,oops,3\nb,2,4\n";
    refuses(t, doubtful, COLUMN("3"), "line 1 holds words and numbers");
    refuses(t, ",3\n2,4\n", COLUMN("2"), "--header");
    reads(t, doubtful, OPTIONS(.column = "3", .header = HAS_NO_HEADER), ITEMS(int64_t, 3, 4));
    reads(t, doubtful, OPTIONS(.column = "3", .header = HAS_HEADER), ITEMS(int64_t, 4));
    reads(t, doubtful, COLUMN("oops"), ITEMS(int64_t, 2));
    reads(t, "7,9\n1,2\n", OPTIONS(.column = "2", .header = HAS_HEADER), ITEMS(int64_t, 2));
}

static void truths(test *t)
{
    reads(t, "late\nTrue\nfalse\nTRUE\n", PLAIN, ITEMS(int64_t, 1, 0, 1));
    reads(t, "0\nFalse\nTrue\n", PLAIN, ITEMS(int64_t, 0, 1));
    refuses(t, "true\n1\n0\n", PLAIN, "line 2: '1' mixes");
    reads(t, "true\n1\n0\n", COLUMN("true"), ITEMS(int64_t, 1, 0));
    reads(t, "true,guess\n1,5\n0,6\n", COLUMN("2"), ITEMS(int64_t, 5, 6));
    reads(t, "true,false\n1,5\n0,6\n", COLUMN("2"), ITEMS(int64_t, 5, 6));
    reads(t, "a,maybe,5,6\nb,True,7,8\n", COLUMN("3"), ITEMS(int64_t, 5, 7));
    refuses(t, "oops,True\n2,False\n", COLUMN("2"), "--header");
}

static void bad_rows(test *t)
{
    refuses(t, "", PLAIN, "no numbers");
    refuses(t, "a,b\n", COLUMN("b"), "no numbers");
    refuses(t, "1O\n2\n", PLAIN, "line 1: '1O' is not a number");
    refuses(t, "NA\n2\n", PLAIN, "line 1: 'NA'");
    refuses(t, "rain\nsome\n2\n", PLAIN, "line 2: 'some'");
    refuses(t, "a;b\nx;1'23\n", COLUMN("b"), "is not a number");
    refuses(t, "1 0x10", PLAIN, "'0x10'");
    refuses(t, "rain\n1\n2\n1 200\n", PLAIN, "line 4: '1 200'");
    refuses(t, "a,b\r\n\"x\r\ny\",1\r\nz,\r\n", COLUMN("b"), "line 4: the cell is empty");
    refuses(t, "a,b\nx,1\ny,2\nz,3,4\n", COLUMN("b"), "line 4 has 3 cells");
    refuses(t, "a b c\n1 2 3\n4 5 6\n7 9\n", COLUMN("b"), "line 4 has 2 cells");
    refuses(t, "a,b,c\n1,25,3\n4,2", COLUMN("b"), "cut short: line 3");
    refuses(t, "a,b\nx,1\nTotal,1\n", COLUMN("b"), "line 3 is a row of totals");
    reads(t, "a,b\nw,NA\nx,1\ny,\nz,2\nTotal,3\n", OPTIONS(.column = "b", .skip_missing = true),
          ITEMS(int64_t, 1, 2));
}

static void gaps_and_totals(test *t)
{
    static const char *const forms[] = {
        "b\n\"\"\n1\n2\n",
        "b\n1\n\"\"\n2\n",
        "a,b\nGate 7 west,1\nGate 8 west,NA\nGate 9 west,2\n",
        "a\tb\nGate 7\t\nGate 8\t1\nGate 9\t2\n",
        "a,b\nx,1\ny,2\nTotal:,3\n\"\"\n",
        "id,a,b\n1,x,1\n2,y,2\n,Sum,3\n",
    };
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        refuses(t, forms[i], COLUMN("b"), "--missing skip");
        reads(t, forms[i], OPTIONS(.column = "b", .skip_missing = true), ITEMS(int64_t, 1, 2));
    }
    refuses(t, "\"\"\n1\n", PLAIN, "line 1: the cell is empty");
}

static void quoted_keys(test *t)
{
    file_array array;
    io_error error;
    if (CHECK(t, parse("a,b\n\"5\"\" pipe\",1\n", OPTIONS(.key_column = "a"), &array, &error)))
        CHECK(t, strcmp(array.runs.keys, "5\" pipe") == 0);
    free(array.items.data);
    free(array.runs.heads);
    free(array.runs.keys);
}

static void decimal_marks(test *t)
{
    refuses(t, "1,5\n2,25\n", PLAIN, "--decimal comma");
    refuses(t, "1\n2\n3,5\n", PLAIN, "line 3: '3,5' could be one number or two");
    reads(t, "rain\n1,5\n2,25\n", OPTIONS(.decimal_mark = ','), ITEMS(double, 1.5, 2.25));
    reads(t, "rain\n\"1,200.5\"\n3\n", PLAIN, ITEMS(double, 1200.5, 3));
    reads(t, "a;b\nx;1,125\n", COLUMN("b"), ITEMS(double, 1.125));
    reads(t, "a\tb\nx\t1.125\n", COLUMN("b"), ITEMS(double, 1.125));
    refuses(t, "a;b\nx;1.125\n", COLUMN("b"), "line 2: '1.125' could have decimals or thousands");
    refuses(t, "a\tb\nx\t1,125\n", COLUMN("b"), "--decimal");
    reads(t, "a\tb\nx\t1,125\n", OPTIONS(.column = "b", .decimal_mark = '.'), ITEMS(int64_t, 1125));
    refuses(t, "a;b\nx;1,5\ny;2.5\n", OPTIONS(.column = "b", .skip_missing = true), "line 3");
}

static void types_and_ranges(test *t)
{
    reads(t, "9223372036854775807 -9223372036854775808", PLAIN,
          ITEMS(int64_t, INT64_MAX, INT64_MIN));
    refuses(t, "1 9223372036854775808", PLAIN, "does not fit in i64");
    refuses(t, "-9223372036854775809", PLAIN, "--type");
    reads(t, "18446744073709551615", AS_TYPE(UPSW_U64), ITEMS(uint64_t, UINT64_MAX));
    refuses(t, "18446744073709551616", AS_TYPE(UPSW_U64), "does not fit in u64");
    refuses(t, "0.5 9007199254740993", PLAIN, "would lose digits");
    reads(t, "0.5 -09007199254740992", PLAIN, ITEMS(double, 0.5, -0x1p53));
    reads(t, "9007199254740993", AS_TYPE(UPSW_F64), ITEMS(double, 0x1p53));
    reads(t, "1 -Inf NaN -0", PLAIN, ITEMS(double, 1, -INFINITY, NAN, -0.0));
    refuses(t, "1e999", PLAIN, "does not fit in f64");
    refuses(t, "1e39", AS_TYPE(UPSW_F32), "does not fit in f32");
    reads(t, "2.0 1e2 255", AS_TYPE(UPSW_U8), ITEMS(uint8_t, 2, 100, 255));
    refuses(t, "256", AS_TYPE(UPSW_U8), "does not fit");
    refuses(t, "-1", AS_TYPE(UPSW_U8), "does not fit");
    refuses(t, "1.5", AS_TYPE(UPSW_I32), "does not fit");
}

static void prints(test *t, upsw_array item, const char *wanted)
{
    char text[LONGEST_NUMBER];
    format_item(item, 0, text);
    test_context(t, "%s printed as %s", wanted, text);
    CHECK(t, strcmp(text, wanted) == 0);
}

static void short_digits(test *t)
{
    prints(t, ITEMS(double, 0.1), "0.1");
    prints(t, ITEMS(float, 0.1f), "0.1");
    prints(t, ITEMS(double, 0.1 + 0.2), "0.30000000000000004");
    prints(t, ITEMS(double, 4426), "4426");
    prints(t, ITEMS(double, -0.0), "-0.0");
    prints(t, ITEMS(float, -NAN), "nan");
}

/* Any jumble of a table's characters gives numbers or a cause. */
static void jumbles(test *t)
{
    static const char letters[] = "0123456789,,;;..\t \"\n\n\r-ea";
    for (uint64_t seed = 0; seed < 3000; seed++) {
        char text[40] = "";
        for (size_t i = 0; i < seed % sizeof text; i++)
            text[i] = letters[random_word(seed, i) % strlen(letters)];
        file_array array;
        io_error error = {0};
        read_options options = {.column = seed % 3 ? NULL : "2", .skip_missing = seed % 2};
        bool good = parse(text, options, &array, &error);
        test_context(t, "%s", text);
        CHECK(t, good ? array.items.count > 0 : error.cause[0] && !array.items.data);
        free(array.items.data);
    }
}

const test_case io_text_cases[] = {
    {"text: lists", lists, ONLY_CPU},
    {"text: tables as people save them", tables, ONLY_CPU},
    {"text: choosing a column", columns, ONLY_CPU},
    {"text: headings, comments and rows in doubt", headings, ONLY_CPU},
    {"text: True and False", truths, ONLY_CPU},
    {"text: bad cells and rows", bad_rows, ONLY_CPU},
    {"text: gaps and rows of totals", gaps_and_totals, ONLY_CPU},
    {"text: quotes inside a key", quoted_keys, ONLY_CPU},
    {"text: decimal marks", decimal_marks, ONLY_CPU},
    {"text: types and their ranges", types_and_ranges, ONLY_CPU},
    {"text: short digits", short_digits, ONLY_CPU},
    {"text: random jumbles", jumbles, ONLY_CPU},
    {NULL},
};
