/* Prints and saves rows of results. */
#include "results.h"
#include "common/cli/program.h"
#include "common/lib/context/context.h"
#include "common/peers/version.h"
#include "common/test/gpu.h"
#include "timer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

static short_text unless_zero(const char *format, double value)
{
    return value > 0 ? text_of(format, value) : (short_text){""};
}

void print_row(const result_row *row, bool with_heading)
{
    const char *layout = "%-42s %-24s %10s %5s %12s %-16s %7s\n";
    if (with_heading)
        printf(layout, "case", "step", "items", "block", row->clocks > 0 ? "clocks" : "time, us",
               "against peer", "of copy");
    printf(layout, text_of("%s %s", row->name.text, row->parameter.text).text, row->step,
           text_of("%zu", row->count).text, unless_zero("%.0f", row->block_size).text,
           text_of("%.2f", row->clocks > 0 ? row->clocks : row->microseconds).text,
           row->peer ? text_of("%6.2fx %s", row->peer_ratio, row->peer).text : "",
           unless_zero("%.0f%%", 100 * row->copy_share).text);
    fflush(stdout);
}

/* Text with a comma is quoted. No name holds a quotation mark. */
static short_text as_cell(short_text words)
{
    return strchr(words.text, ',') ? text_of("\"%s\"", words.text) : words;
}

void write_row(output_file *file, const char *study, const result_row *row)
{
    fprintf(file->stream, "%s,%s,%s,%zu,%s,%s,%s,%s,%s,%s,%s\n", study, as_cell(row->name).text,
            row->step, row->count, unless_zero("%.0f", row->block_size).text,
            as_cell(row->parameter).text, unless_zero("%.6g", row->microseconds).text,
            row->peer ? row->peer : "", unless_zero("%.4g", row->peer_ratio).text,
            unless_zero("%.4g", row->copy_share).text, unless_zero("%.6g", row->clocks).text);
}

/* The card's name up to its first word with a digit, without the maker's words: "rtx4090". */
static short_text short_name(const char *card)
{
    short_text words = text_of("%s", card), name = {""};
    size_t length = 0;
    char *rest = words.text, *word;
    while (!strpbrk(name.text, "0123456789") && (word = strsep(&rest, " -"))) {
        if (strcmp(word, "NVIDIA") == 0 || strcmp(word, "GeForce") == 0 || !strcmp(word, "Tesla"))
            continue;
        for (; *word; word++)
            if (isalnum((unsigned char)*word))
                name.text[length++] = (char)tolower((unsigned char)*word);
    }
    return name;
}

/* What `format`, for sscanf, first finds in a line of a system file. */
static short_text system_fact(const char *path, const char *format)
{
    short_text line, fact = {"unknown"};
    FILE *file = fopen(path, "r");
    while (file && fgets(line.text, sizeof line.text, file))
        if (sscanf(line.text, format, fact.text) == 1)
            break;
    if (file)
        fclose(file);
    return fact;
}

void write_machine(FILE *file, upsw_context *cpu, upsw_context *card)
{
    gpu_facts facts = card ? gpu.facts() : (gpu_facts){0};
    struct utsname system;
    uname(&system);
    char date[16];
    strftime(date, sizeof date, "%F", gmtime(&(time_t){time(NULL)}));
    const char *commit = getenv("UPSWEEP_COMMIT");

    fprintf(file, "# card: %s\n", card ? upsw_describe(card) : "none");
    fprintf(file, "# cpu: %s, %d threads\n",
            system_fact("/proc/cpuinfo", "model name : %255[^\n]").text,
            upsw_threads_for(cpu, SIZE_MAX));
    fprintf(file, "# memory: %.0f GiB\n",
            (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / 0x1p30);
    fprintf(file, "# system: %s, %s %.*s\n",
            system_fact("/etc/os-release", "PRETTY_NAME=\"%255[^\"]").text, system.sysname,
            (int)strspn(system.release, "0123456789."), system.release);
    fprintf(file, "# driver: %s\n", system_fact("/sys/module/nvidia/version", "%255s").text);
    fprintf(file, "# toolkit: %s\n",
            card ? text_of("CUDA %d.%d", facts.toolkit / 1000, facts.toolkit % 1000 / 10).text
                 : "none");
    fprintf(file, "# commit: %s\n# date: %s\n", commit ? commit : "unknown", date);
}

void open_results(output_file *file, const char *path, upsw_context *cpu, upsw_context *card)
{
    struct stat found;
    char in_folder[PATH_MAX];
    if (stat(path, &found) == 0 && S_ISDIR(found.st_mode)) {
        snprintf(in_folder, sizeof in_folder, "%s/%s.csv", path,
                 card ? short_name(upsw_describe(card)).text : "cpu");
        path = in_folder;
    }
    io_error error;
    if (!open_output(file, path, &error))
        quit(EXIT_BAD_INPUT, "%s: %s", path, error.cause);
    write_machine(file->stream, cpu, card);
#if UPSW_WITH_CUDA && !UPSW_EMULATED
    if (card)
        fprintf(file->stream, "# cccl: %d.%d.%d\n", cccl_version / 100000,
                cccl_version / 100 % 1000, cccl_version % 100);
#endif
#ifdef UPSW_HIGHWAY
    fprintf(file->stream, "# highway: %s\n", UPSW_HIGHWAY);
#endif
    fprintf(file->stream, "# settings: %s\n", timing_method);
    fprintf(
        file->stream,
        "study,case,step,count,block_size,parameter,time_us,peer,peer_ratio,copy_share,clocks\n");
}

void finish_results(output_file *file)
{
    io_error error;
    if (!finish_output(file, &error))
        quit(EXIT_FAILED, "%s: %s", file->path, error.cause);
}
