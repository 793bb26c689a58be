// Prints a fault as a compiler prints an error, and ends the program.
#include "checks.h"

#include <csignal>
#include <cstdarg>
#include <unistd.h>

namespace emulator
{
namespace
{
void show(const source_line &line)
{
    fprintf(stderr, "%5d | %s\n", line.number, line.text().c_str());
}

void on_crash(int signal_number, siginfo_t *details, void *)
{
    if (!checking) {
        raise(signal_number); // this time with no handler
        return;
    }
    report_held_fault();
    if (signal_number == SIGPROF) // the compiler puts no call in a loop that does nothing
        report(
            {"endless", threadIdx.x, path_to(latest_place),
             "is stuck at this line, or soon after it",
             "Look for a loop that changes nothing, such as one with a stray `;` for its body."});
    if (signal_number == SIGFPE)
        report({"crash", threadIdx.x, path_to((char *)details->si_addr + 1), "divides by zero",
                "A GPU would go on, with a meaningless number."});
    report({"crash", threadIdx.x, path_to(latest_place), "crashes at this line, or soon after it",
            "Look for an index outside a local array, or a recursion that never ends."});
}
} // namespace

std::string format(const char *pattern, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(text, sizeof text, pattern, arguments);
    va_end(arguments);
    return text;
}

void report(const fault &found)
{
    fflush(stdout);
    const source_line &blamed = blamed_line(found.path);
    fprintf(stderr, "%s: %s: block %u, thread %u %s\n", blamed.name().c_str(), found.kind,
            blockIdx.x, found.thread, found.what.c_str());
    show(blamed);
    if (found.other_place && !(line_of(found.other_place) == blamed))
        show(line_of(found.other_place));
    for (const source_line &line : found.path)
        if (&line != &blamed && is_in_focus(line))
            fprintf(stderr, "      %s %s\n", &line < &blamed ? "called from" : "which calls",
                    line.name().c_str());
    fprintf(stderr, "%s\n", found.advice);
    _exit(EXIT_FAILURE);
}

void explain_crashes()
{
    static char stack[256 << 10]; // the thread's own may be what has run out
    const stack_t spare = {stack, 0, sizeof stack};
    sigaltstack(&spare, nullptr);
    struct sigaction action = {};
    action.sa_sigaction = on_crash;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    for (int signal_number : {SIGFPE, SIGSEGV, SIGBUS, SIGPROF})
        sigaction(signal_number, &action, nullptr);
}
} // namespace emulator
