/* Reads the command line against a table of commands, and prints help from the same table. */
#include "program.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BACKEND, HELP, VERSION, COMMON_OPTIONS };

static const option common_options[] = {
    [BACKEND] = {"backend", "auto|cpu|cuda", "where to run; auto takes the GPU if there is one"},
    [HELP] = {"help", NULL, "print this help", 'h'},
    [VERSION] = {"version", NULL, "print the version"},
    {NULL},
};

static const char *program_name = "upsweep";
static const command *current_command;

static void print_usage(FILE *file, const char *lead, const command *which)
{
    fprintf(file, "%s%s", lead, program_name);
    if (which->name)
        fprintf(file, " %s", which->name);
    if (which->operands)
        fprintf(file, " %s", which->operands);
    fprintf(file, " [options]\n");
}

static void print_options(const option *options)
{
    for (const option *each = options; each->name; each++) {
        char letter[] = {'-', each->letter, ',', ' ', '\0'}, form[96];
        snprintf(form, sizeof form, "%s--%s %s", each->letter ? letter : "", each->name,
                 each->value ? each->value : "");
        const int column = 30;
        printf("    %s", form);
        if ((int)strlen(form) >= column)
            printf("\n    %*s%s\n", column, "", each->help);
        else
            printf("%*s%s\n", column - (int)strlen(form), "", each->help);
    }
}

static void print_help(const command *const *commands, const command *only)
{
    for (; *commands; commands++) {
        if (only && *commands != only)
            continue;
        print_usage(stdout, "", *commands);
        printf("  %s\n", (*commands)->summary);
        print_options((*commands)->options);
        printf("\n");
    }
    printf("Every command takes:\n");
    print_options(common_options);
}

static void complain(const char *format, va_list values)
{
    fflush(stdout);
    fprintf(stderr, "%s: ", program_name);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
}

void quit(int status, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    complain(format, values);
    va_end(values);
    exit(status);
}

void quit_with_usage(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    complain(format, values);
    va_end(values);
    if (current_command)
        print_usage(stderr, "usage: ", current_command);
    fprintf(stderr, "See %s --help.\n", program_name);
    exit(EXIT_BAD_INPUT);
}

void must(upsw_context *ctx, upsw_status status)
{
    if (status != UPSW_OK)
        quit(status == UPSW_INVALID_ARGUMENT ? EXIT_BAD_INPUT : EXIT_FAILED, "%s",
             upsw_last_error(ctx));
}

upsw_context *open_context(const arguments *args)
{
    upsw_context *ctx;
    must(NULL, upsw_create(&ctx, args->backend));
    fprintf(stderr, "backend: %s\n", upsw_describe(ctx));
    return ctx;
}

size_t parse_number(const char *what, const char *text, size_t low, size_t high)
{
    char *end;
    errno = 0;
    unsigned long long value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end || errno || value < low || value > high)
        quit_with_usage("%s must be a whole number from %zu to %zu, not '%s'", what, low, high,
                        text);
    return value;
}

static int parse_choice(const option *which, const char *text)
{
    const char *choice = which->value;
    for (int position = 0; *choice; position++) {
        size_t length = strcspn(choice, "|");
        if (length == strlen(text) && strncmp(choice, text, length) == 0)
            return position;
        choice += length + (choice[length] == '|');
    }
    quit_with_usage("--%s must be one of %s, not '%s'", which->name, which->value, text);
}

/* The option's place in the command's table, or that of the table's empty last row. */
static int find_option(const arguments *args, const char *name)
{
    const option *options = args->command->options;
    int place = 0;
    while (options[place].name && strcmp(options[place].name, name) != 0)
        place++;
    return place;
}

const char *option_text(const arguments *args, const char *name)
{
    return args->values[find_option(args, name)];
}

int option_choice(const arguments *args, const char *name)
{
    int place = find_option(args, name);
    const char *text = args->values[place];
    return text ? parse_choice(&args->command->options[place], text) : 0;
}

size_t option_number(const arguments *args, const char *name, size_t absent, size_t low,
                     size_t high)
{
    char what[64];
    snprintf(what, sizeof what, "--%s", name);
    const char *text = option_text(args, name);
    return text ? parse_number(what, text, low, high) : absent;
}

/* As --name or -o, but not -5 or -inf. */
static bool is_option(const char *word, const char *letters)
{
    return word[0] == '-' && (word[1] == '-' || (isalpha((unsigned char)word[1]) && !word[2] &&
                                                 strchr(letters, word[1])));
}

/* Fills `values` with the common options' values, followed by the command's own. */
static void read_options(const command *which, int argc, char **argv, const char **values)
{
    enum { LONG_ONLY = 256, MOST = COMMON_OPTIONS + MOST_OPTIONS };
    struct option table[MOST] = {{0}};
    char letters[2 * MOST] = ":";
    for (int i = 0, used = 1; i < COMMON_OPTIONS || which->options[i - COMMON_OPTIONS].name; i++) {
        option each = i < COMMON_OPTIONS ? common_options[i] : which->options[i - COMMON_OPTIONS];
        table[i] = (struct option){each.name, each.value ? required_argument : no_argument, NULL,
                                   each.letter ? each.letter : LONG_ONLY + i};
        if (each.letter)
            letters[used++] = each.letter;
        if (each.letter && each.value)
            letters[used++] = ':';
    }
    for (int found; (found = getopt_long(argc, argv, letters, table, NULL)) != -1;) {
        if (found == '?' || found == ':')
            quit_with_usage(found == '?' ? "cannot use the option '%s'" : "%s needs a value",
                            argv[optind - 1]);
        /* getopt takes any word for a value, even the next option. */
        if (optarg && optarg == argv[optind - 1] && is_option(optarg, letters))
            quit_with_usage("%s needs a value; if that is '%s', write --OPTION=%s",
                            argv[optind - 2], optarg, optarg);
        for (int i = 0; table[i].name; i++)
            if (table[i].val == found)
                values[i] = table[i].has_arg ? optarg : "";
    }
}

static void check_operands(const command *which, char **given, int count)
{
    int least = 0, most = 0;
    for (const char *word = which->operands; word; word = strchr(word + 1, ' ')) {
        least += word[*word == ' '] != '[';
        most++;
    }
    if (count < least)
        quit_with_usage("expected %s", which->operands);
    if (count > most)
        quit_with_usage("did not expect '%s'", given[most]);
}

/* The command that `word` names; failing that, the one without a name, if there is one. */
static const command *find_command(const command *const *commands, const char *word)
{
    const command *nameless = NULL;
    for (; *commands; commands++) {
        if (!(*commands)->name)
            nameless = *commands;
        else if (strcmp((*commands)->name, word) == 0)
            return *commands;
    }
    if (!nameless)
        quit_with_usage("'%s' is not a command", word);
    return nameless;
}

int run_program(const char *name, const command *const *commands, int argc, char **argv)
{
    program_name = name;
    int first = 1; /* --backend, which every command takes, may come before the command */
    if (argc > 1 && strncmp(argv[1], "--backend", strlen("--backend")) == 0)
        first += strchr(argv[1], '=') ? 1 : 2;
    bool chosen = first < argc && argv[first][0] != '-';
    current_command = chosen ? find_command(commands, argv[first]) : commands[0];

    const char *values[COMMON_OPTIONS + MOST_OPTIONS] = {NULL};
    read_options(current_command, argc, argv, values);
    optind += chosen && current_command->name;

    int status = EXIT_DONE;
    if (values[HELP]) {
        print_help(commands, chosen ? current_command : NULL);
    } else if (values[VERSION]) {
        printf("%s %s\n", name, UPSW_VERSION);
    } else {
        arguments args = {.command = current_command, .operands = argv + optind};
        check_operands(current_command, args.operands, argc - optind);
        if (values[BACKEND])
            args.backend = (upsw_backend)parse_choice(&common_options[BACKEND], values[BACKEND]);
        memcpy(args.values, values + COMMON_OPTIONS, sizeof args.values);
        status = current_command->run(&args);
    }
    if (fflush(stdout) != 0 || ferror(stdout))
        quit(EXIT_FAILED, "cannot write to standard output");
    return status;
}
