/* Checks how a number is written, and leaves its value to the C library. */
#include "number.h"

#include "rows.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold every 64-bit integer");

/* Reads a cell from the left, and copies the parts that C understands. */
typedef struct {
    const char *at, *end;
    char *copy;
} scanner;

static bool skip(scanner *scan, char letter)
{
    bool found = scan->at < scan->end && *scan->at == letter;
    scan->at += found;
    return found;
}

static bool copy_as(scanner *scan, char letter, char plain_letter)
{
    bool found = skip(scan, letter);
    if (found)
        *scan->copy++ = plain_letter;
    return found;
}

static bool skip_symbol(scanner *scan, const char *symbol)
{
    if (scan->at == scan->end || *scan->at != *symbol)
        return false;
    size_t length = strlen(symbol);
    bool found = length <= (size_t)(scan->end - scan->at) && memcmp(scan->at, symbol, length) == 0;
    scan->at += found ? length : 0;
    return found;
}

static void copy_sign(scanner *scan)
{
    if (skip_symbol(scan, "\u2212")) /* the typeset minus */
        *scan->copy++ = '-';
    else if (!skip(scan, '+'))
        copy_as(scan, '-', '-');
}

static size_t copy_digits(scanner *scan)
{
    size_t count = 0;
    for (; scan->at < scan->end && isdigit((unsigned char)*scan->at); count++)
        *scan->copy++ = *scan->at++;
    return count;
}

/* Thousands are set off by the mark that is not the decimal one, by a no-break space as in France,
 * or by an apostrophe as in Switzerland. One number keeps to one of them. */
static bool copy_thousands(scanner *scan, char decimal_mark)
{
    const char *const marks[] = {decimal_mark == '.' ? "," : ".", "\u00A0", "\u202F", "'",
                                 "\u2019"};
    const char *start = scan->at;
    for (size_t i = 0; i < sizeof marks / sizeof *marks && scan->at == start; i++)
        while (skip_symbol(scan, marks[i]))
            if (copy_digits(scan) != 3)
                return false;
    return true;
}

static bool copy_numeral(scanner *scan, char decimal_mark, bool *whole)
{
    const char *first = scan->at;
    size_t digits = copy_digits(scan);
    bool may_group = digits >= 1 && digits <= 3 && *first != '0';
    if (may_group && !copy_thousands(scan, decimal_mark))
        return false;

    bool fraction = copy_as(scan, decimal_mark, '.');
    if (digits + copy_digits(scan) == 0)
        return false;
    bool exponent = copy_as(scan, 'e', 'e') || copy_as(scan, 'E', 'e');
    if (exponent) {
        copy_sign(scan);
        if (copy_digits(scan) == 0)
            return false;
    }
    *whole = !fraction && !exponent;
    return scan->at == scan->end;
}

bool scan_number(span cell, char decimal_mark, plain_number *number)
{
    if (cell.length == 0 || cell.length > LONGEST_NUMBER)
        return false;
    number->truth = number->whole = cell_says(cell, "true") || cell_says(cell, "false");
    if (number->truth) {
        strcpy(number->text, cell_says(cell, "true") ? "1" : "0");
        return true;
    }
    scanner scan = {cell.start, cell.start + cell.length, number->text};
    copy_sign(&scan);
    span rest = {scan.at, scan.end - scan.at};
    if (cell_says(rest, "nan") || cell_says(rest, "inf") || cell_says(rest, "infinity"))
        scan.copy = mempcpy(scan.copy, rest.start, rest.length);
    else if (!copy_numeral(&scan, decimal_mark, &number->whole))
        return false;
    *scan.copy = '\0';
    return true;
}

bool is_number(span cell)
{
    plain_number number;
    return scan_number(cell, '.', &number) || scan_number(cell, ',', &number);
}

/* An f32 is read as one: through f64 it would be rounded twice. */
static double read_float(const char *text, upsw_type type)
{
    return type == UPSW_F32 ? strtof(text, NULL) : strtod(text, NULL);
}

static bool read_integer(const char *text, upsw_scalar *value)
{
    long double exact = strtold(text, NULL);
    if (!(exact >= INT64_MIN && exact <= UINT64_MAX) || exact != truncl(exact))
        return false;
    *value = exact < 0 ? upsw_int((int64_t)exact) : upsw_uint((uint64_t)exact);
    return true;
}

bool store_number(const plain_number *number, upsw_array array, size_t index)
{
    upsw_scalar value;
    if (upsw_is_float(array.type)) {
        value = upsw_real(read_float(number->text, array.type));
        if (isinf(value.f64) && !strcasestr(number->text, "inf"))
            return false;
    } else if (!read_integer(number->text, &value) || !upsw_convert(&value, array.type)) {
        return false;
    }
    upsw_store(array, index, value);
    return true;
}

bool loses_digits_as_f64(const plain_number *number)
{
    if (!number->whole || strlen(number->text) <= DBL_DIG)
        return false;
    char held[LONGEST_NUMBER + 1];
    snprintf(held, sizeof held, "%.0f", fabs(strtod(number->text, NULL)));
    return strcmp(held + strspn(held, "0"), number->text + strspn(number->text, "-0")) != 0;
}

/* %g drops trailing zeros, so starting at the digits that the type always holds gives 0.1 for 0.1.
 * Two or three more are enough for any value. */
static void format_float(double value, upsw_type type, char *text)
{
    if (isnan(value)) {
        strcpy(text, "nan");
    } else if (value == 0 && signbit(value)) {
        strcpy(text, "-0.0"); /* -0 would read back as an integer, without its sign */
    } else {
        int digits = type == UPSW_F32 ? FLT_DIG : DBL_DIG;
        do
            sprintf(text, "%.*g", digits++, value);
        while (read_float(text, type) != value && digits <= DBL_DECIMAL_DIG);
    }
}

void format_item(upsw_array array, size_t index, char text[static LONGEST_NUMBER])
{
    upsw_scalar value = upsw_load(array, index);
    if (value.type == UPSW_I64)
        sprintf(text, "%" PRId64, value.i64);
    else if (value.type == UPSW_U64)
        sprintf(text, "%" PRIu64, value.u64);
    else
        format_float(value.f64, array.type, text);
}
