/* Temporary files, and their removal however the program ends. */
#include "output.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static output_file *volatile unfinished;

static void remove_unfinished(void)
{
    for (output_file *each = unfinished; each; each = each->next_unfinished)
        unlink(each->temporary);
}

static void remove_unfinished_and_die(int signal_number)
{
    remove_unfinished();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void watch_for_endings(void)
{
    static bool watching;
    if (watching)
        return;
    watching = true;
    atexit(remove_unfinished);
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size then fails the write, as a full disk does */
    static const int endings[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGPIPE,
                                  SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (signal(endings[i], remove_unfinished_and_die) == SIG_IGN)
            signal(endings[i], SIG_IGN); /* as under nohup */
}

static void forget(output_file *output)
{
    output_file *volatile *link = &unfinished;
    while (*link != output)
        link = &(*link)->next_unfinished;
    *link = output->next_unfinished;
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* A symbolic link stays, and its target is replaced, or made. False sets errno. */
static bool follow_links(const char *path, char target[static PATH_MAX])
{
    const int most_links = 40; /* as in Linux */
    char link[PATH_MAX];
    size_t kept = 0;
    ssize_t length = (ssize_t)strlen(path);
    for (int links = 0; links <= most_links && kept + length < PATH_MAX; links++) {
        *(char *)mempcpy(target + kept, path, length) = '\0';
        length = readlink(target, link, sizeof link);
        if (length <= 0)
            return true;
        const char *slash = strrchr(target, '/');
        kept = *link != '/' && slash ? slash + 1 - target : 0;
        path = link;
    }
    errno = ENAMETOOLONG;
    return false;
}

/* In the output's own folder, because a rename cannot cross file systems. NULL sets errno. */
static FILE *open_temporary(output_file *output, const char *path, mode_t mode)
{
    if (!follow_links(path, output->path))
        return NULL;
    const char *slash = strrchr(output->path, '/');
    int folder_length = slash ? slash + 1 - output->path : 0;
    snprintf(output->temporary, PATH_MAX, "%.*s.upsweep-XXXXXX", folder_length, output->path);

    /* Listed before it exists, so that no signal can come between the two. */
    watch_for_endings();
    output->next_unfinished = unfinished;
    unfinished = output;
    int descriptor = mkstemp(output->temporary);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (stream) {
        fchmod(descriptor, mode);
        return stream;
    }
    if (descriptor >= 0) {
        close(descriptor);
        unlink(output->temporary);
    }
    forget(output);
    return NULL;
}

bool open_output(output_file *output, const char *path, io_error *error)
{
    *output = (output_file){0};
    struct stat old;
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        output->stream = stdout;
    else if (stat(path, &old) != 0)
        output->stream = errno == ENOENT ? open_temporary(output, path, new_file_mode()) : NULL;
    else if (!S_ISREG(old.st_mode))
        output->stream = fopen(path, "wb");
    else if (access(path, W_OK) == 0) /* a rename would replace a read-only file too */
        output->stream = open_temporary(output, path, old.st_mode & 0777);
    return output->stream || io_fail(error, NULL, "cannot write: %s", strerror(errno));
}

bool finish_output(output_file *output, io_error *error)
{
    FILE *stream = output->stream;
    bool is_temporary = output->temporary[0];
    /* Some file systems report a full disk only on fsync. */
    bool good =
        fflush(stream) == 0 && !ferror(stream) && (!is_temporary || fsync(fileno(stream)) == 0);
    if (stream != stdout && fclose(stream) != 0)
        good = false;
    if (good && is_temporary)
        good = rename(output->temporary, output->path) == 0;
    if (!good)
        io_fail(error, NULL, "cannot write: %s", strerror(errno));

    if (is_temporary) {
        if (!good)
            unlink(output->temporary);
        forget(output);
    }
    return good;
}

void abandon_output(output_file *output)
{
    if (output->stream != stdout)
        fclose(output->stream);
    if (output->temporary[0]) {
        unlink(output->temporary);
        forget(output);
    }
}

/* The file may not exist yet, but its temporary does, and shows the folder's real path. */
bool same_output(const output_file *a, const output_file *b)
{
    char first[PATH_MAX], second[PATH_MAX];
    if (!realpath(a->temporary, first) || !realpath(b->temporary, second))
        return false;
    *strrchr(first, '/') = *strrchr(second, '/') = '\0';
    return strcmp(first, second) == 0 && strcmp(basename(a->path), basename(b->path)) == 0;
}
