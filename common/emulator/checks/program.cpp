// Reads the running program's own file: its symbols directly, and its lines through addr2line.
#include "checks.h"

#include <algorithm>
#include <cxxabi.h>
#include <fcntl.h>
#include <fstream>
#include <link.h>
#include <map>
#include <sys/mman.h>
#include <unistd.h>

namespace emulator
{
namespace
{
std::string focus;
std::map<const void *, call_path> paths;

// Where the program was loaded, and where this thread's variables are.
dl_phdr_info loaded_program()
{
    dl_phdr_info program;
    auto take_first = [](dl_phdr_info *each, size_t, void *first) {
        *(dl_phdr_info *)first = *each;
        return 1;
    };
    dl_iterate_phdr(take_first, &program);
    return program;
}

std::vector<symbol> find_symbols(int type, const char *tag, uintptr_t base)
{
    const int file = open("/proc/self/exe", O_RDONLY);
    const size_t bytes = lseek(file, 0, SEEK_END);
    char *image = (char *)mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE, file, 0);
    if (image == MAP_FAILED) {
        perror("emulator: cannot read /proc/self/exe");
        abort();
    }
    close(file);

    std::vector<symbol> found;
    const auto *header = (const Elf64_Ehdr *)image;
    const auto *sections = (const Elf64_Shdr *)(image + header->e_shoff);
    for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
        if (table->sh_type != SHT_SYMTAB)
            continue;
        const auto *first = (const Elf64_Sym *)(image + table->sh_offset);
        for (const Elf64_Sym *each = first; each < first + table->sh_size / sizeof *each; each++) {
            const char *name = image + sections[table->sh_link].sh_offset + each->st_name;
            if (ELF64_ST_TYPE(each->st_info) == type && strstr(name, tag))
                found.push_back({name, base + each->st_value, each->st_size});
        }
    }
    munmap(image, bytes);
    return found;
}

// From addr2line's "/path/file:12 (discriminator 3)". A path in the current folder is shortened.
source_line parse_line(std::string where)
{
    char *folder = getcwd(nullptr, 0);
    const std::string prefix = std::string(folder ? folder : "") + "/";
    free(folder);
    while (where.rfind(prefix, 0) == 0 || where.rfind("./", 0) == 0)
        where.erase(0, where[0] == '.' ? 2 : prefix.size());
    const size_t colon = where.rfind(':');
    return {where.substr(0, colon), atoi(where.c_str() + colon + 1)};
}

bool is_in(const source_line &line, const char *folder)
{
    return line.file.find(folder) != std::string::npos;
}
} // namespace

// "void space::name<T>(int)" gives "name", and "f(int)::array[abi:shared]" gives "array".
std::string symbol::name() const
{
    char *plain = abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr);
    std::string name = plain ? plain : mangled;
    free(plain);
    const size_t tag = name.rfind("[abi:shared]");
    name.resize(std::min({name.size(), tag, tag == name.npos ? name.find_first_of("<(", 1) : tag}));
    return name.substr(name.find_last_of(": ") + 1);
}

const symbol &function_at(const void *place)
{
    static const auto all = find_symbols(STT_FUNC, "", loaded_program().dlpi_addr);
    for (const symbol &each : all)
        if (each.holds(place))
            return each;
    fprintf(stderr, "emulator: the checks need the program's symbols, which were stripped\n");
    abort();
}

const std::vector<symbol> &shared_variables()
{
    static thread_local const auto all =
        find_symbols(STT_TLS, "B6shared", (uintptr_t)loaded_program().dlpi_tls_data);
    return all;
}

std::string source_line::text() const
{
    std::ifstream source(file);
    std::string line;
    for (int i = 0; i < number; i++)
        if (!std::getline(source, line))
            return "";
    return line;
}

// addr2line echoes each address, and then gives a line for each call, innermost first.
void look_up(const std::vector<const void *> &places)
{
    const uintptr_t base = loaded_program().dlpi_addr + 1; // a call ends just before its place
    std::string command = format("addr2line -ai -e /proc/%d/exe", getpid());
    for (const void *place : places)
        command += format(" %zx", (uintptr_t)place - base);
    FILE *answers = places.empty() ? nullptr : popen(command.c_str(), "r");
    char answer[4096];
    for (call_path *path = nullptr; answers && fscanf(answers, " %4095[^\n]", answer) == 1;) {
        if (!strchr(answer, ':')) {
            path = &(paths[(const void *)(strtoull(answer, nullptr, 16) + base)] = {});
        } else if (path) {
            const source_line line = parse_line(answer);
            if (!is_in(line, "emulator/include/") && !is_in(line, "/include/c++/"))
                path->insert(path->begin(), line);
        }
    }
    if (answers)
        pclose(answers);
}

const call_path &path_to(const void *place)
{
    if (!paths.count(place))
        look_up({place});
    call_path &path = paths[place];
    if (path.empty())
        path.push_back({"an unknown line"});
    return path;
}

void focus_on(const char *file)
{
    focus = parse_line(file + std::string(":0")).file;
}

bool is_in_focus(const source_line &line)
{
    return focus.empty() || line.file == focus;
}

const source_line &blamed_line(const call_path &path)
{
    for (auto line = path.rbegin(); line != path.rend(); ++line)
        if (line->file == focus)
            return *line;
    for (auto line = path.rbegin(); line != path.rend(); ++line)
        if (!is_in(*line, "common/include/") && !is_in(*line, "/usr/include/"))
            return *line;
    return path.front();
}
} // namespace emulator
