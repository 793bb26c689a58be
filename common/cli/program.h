/* What every executable shares: commands, options, help, and how it ends. */
#pragma once

#include <stdbool.h>
#include <upsweep/core.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_SKIPPED = 77 };

enum { MOST_OPTIONS = 40 };

typedef struct {
    const char *name;  /* "size" is given as --size */
    const char *value; /* what the help calls its value, "N" or "on|off"; NULL for a flag */
    const char *help;
    char letter; /* 'o' lets it be given as -o too */
} option;

typedef struct arguments arguments;

typedef struct command {
    const char *name;     /* NULL for a command that is given by its operands alone */
    const char *operands; /* as the help shows them: "INPUT", or "[STUDY]" if optional; or NULL */
    const char *summary;
    int (*run)(const arguments *args); /* returns the exit status */
    option options[MOST_OPTIONS];      /* besides --backend, --help and --version */
} command;

struct arguments {
    const struct command *command;
    char **operands; /* ends with NULL */
    upsw_backend backend;
    const char *values[MOST_OPTIONS];
};

/* Runs the command that argv names, or else the first. `commands` ends with NULL. */
int run_program(const char *name, const command *const *commands, int argc, char **argv);

/* An option's value, or NULL if it was not given. A flag's value is "". */
const char *option_text(const arguments *args, const char *name);

/* These three end the program with a usage message if the value is bad. A choice is the position
 * of the value among the option's "first|second|third", and 0 if it was not given. */
int option_choice(const arguments *args, const char *name);
size_t option_number(const arguments *args, const char *name, size_t absent, size_t low,
                     size_t high);
size_t parse_number(const char *what, const char *text, size_t low, size_t high);

/* Prints "program: message" to standard error, and exits with `status`. */
__attribute__((format(printf, 2, 3), noreturn)) void quit(int status, const char *format, ...);

/* The same, followed by the current command's usage, with the status EXIT_BAD_INPUT. */
__attribute__((format(printf, 1, 2), noreturn)) void quit_with_usage(const char *format, ...);

/* Quits with the library's sentence unless `status` is UPSW_OK. */
void must(upsw_context *ctx, upsw_status status);

/* A context on the backend that --backend asks for. Says on standard error which it took. */
upsw_context *open_context(const arguments *args);

#ifdef __cplusplus
}
#endif
