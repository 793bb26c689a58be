/* Decodes UTF-8 in a locale of its own, so that the user's makes no difference. */
#include "names.h"

#include <locale.h>
#include <wchar.h>
#include <wctype.h>

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

/* Takes the first letter off a text that is not empty. A byte that is not UTF-8 equals only itself.
 */
static long take_letter(span *text)
{
    const char *at = text->start;
    wchar_t letter;
    size_t length = mbrtowc(&letter, at, text->length, &(mbstate_t){0});
    long folded;
    if (length == 0 || length > text->length) {
        folded = -(long)(unsigned char)*at;
        length = 1;
    } else if (is_blank(*at)) {
        folded = ' ';
        while (length < text->length && is_blank(at[length]))
            length++;
    } else {
        folded = towupper(letter); /* Greek has two small sigmas, and one capital */
        length += *at == '"' && text->length > 1 && at[1] == '"';
    }
    *text = (span){at + length, text->length - length};
    return folded;
}

bool is_same_name(span cell, span typed)
{
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    bool same = true;
    while (same && cell.length > 0 && typed.length > 0)
        same = take_letter(&cell) == take_letter(&typed);
    uselocale(before);
    return same && cell.length == 0 && typed.length == 0;
}
