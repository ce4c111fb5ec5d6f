#include "app/runner/setup/Installer.h"

#include "app/common/protocol/Launch.h"
#include "app/common/system/File.h"
#include "app/common/system/Text.h"
#include "app/runner/setup/ShellHooks.h"

#include <algorithm>
#include <array>
#include <fcntl.h>

namespace ty::runner {
namespace {

constexpr size_t rememberedLines = 400;
constexpr size_t longestCause = 500;
constexpr std::string_view stepMark = "==> ";

/// Without the branches that the solvers draw before it, and without the word "error".
std::string bareLine(std::string line)
{
    const auto isText = [](unsigned char c) { return c < 0x80 && (std::isalnum(c) != 0 || c == '`' || c == '\''); };
    line.erase(line.begin(), std::ranges::find_if(line, isText));
    for (const std::string_view lead :
         {"error    libmamba ", "critical libmamba ", "error: ", "Error: ", "ERROR: ", "cause: "}) {
        if (line.starts_with(lead))
            line.erase(0, lead.size());
    }
    // pip lists every release there is.
    if (const size_t list = line.find(" (from versions:"); list != std::string::npos)
        line.erase(list);
    return line;
}

bool hasAny(const std::string& line, std::initializer_list<const char*> signs)
{
    return std::ranges::any_of(signs, [&line](const char* sign) { return line.find(sign) != std::string::npos; });
}

bool isAdvice(const std::string& line)
{
    return line.starts_with("hint:") || line.starts_with("help:") || line.starts_with("note:")
           || hasAny(line, {"critical libmamba", "Current channels", "[stdout]", "[stderr]", "╰─> See above"});
}

} // namespace

std::string installErrorIn(const std::vector<std::string>& lines)
{
    const auto lastStep = std::ranges::find_if(lines.rbegin(), lines.rend(),
                                               [](const std::string& line) { return line.starts_with(stepMark); });
    const std::vector<std::string> ofStep(lastStep.base(), lines.end());
    const auto isVerdict = [](const std::string& line) {
        return !line.starts_with("ERROR: Ignored the following")
               && hasAny(line, {"×", "error: ", "Error: ", "ERROR: ", "error    libmamba", "critical libmamba"});
    };
    const auto verdict = std::ranges::find_if(ofStep, isVerdict);
    if (verdict == ofStep.end())
        return "the installer ended without naming a cause"
               + (ofStep.empty() ? "" : ", after “" + bareLine(ofStep.back()) + "”");

    std::string cause = bareLine(*verdict);
    for (auto line = verdict + 1; line != ofStep.end() && !isAdvice(*line) && cause.size() < longestCause / 2; ++line) {
        const bool goesOn =
            cause.ends_with(':') || cause.ends_with(',') || cause.ends_with(';')
            || (std::islower(static_cast<unsigned char>(line->front())) != 0 && !line->starts_with("cause: "));
        cause += (goesOn ? " " : ": ") + bareLine(*line);
    }
    // pip names a package whose build fails only beforehand.
    if (hasAny(*verdict, {"subprocess-exited-with-error"})) {
        const auto package =
            std::find_if(std::make_reverse_iterator(verdict), ofStep.rend(), [](const std::string& line) {
                return line.starts_with("Collecting ") || line.starts_with("Processing ")
                       || line.starts_with("Building wheel for ");
            });
        cause = package == ofStep.rend() ? cause : *package + " failed";
    }
    // A build ends with the compiler's or Python's own complaint.
    const auto root = std::ranges::find_if(ofStep.rbegin(), ofStep.rend(), [](const std::string& line) {
        return hasAny(line, {"fatal error: ", "Exception: "})
               || (hasAny(line, {"Error: "}) && !line.starts_with("Error: "));
    });
    if (root != ofStep.rend() && cause.find(bareLine(*root)) == std::string::npos)
        cause += ": " + bareLine(*root);
    cause = sys::replaced(cause, ".: ", ". ");
    size_t length = std::min(cause.find_last_not_of(".: ") + 1, longestCause);
    while (length < cause.size() && (cause[length] & 0xC0) == 0x80) // Not inside a character.
        --length;
    return cause.substr(0, length);
}

void install(const Installation& installation)
{
    if (shellProgram() == "/bin/sh")
        throw std::runtime_error("installing packages needs bash");
    sys::Pipe output = sys::Pipe::make();
    const sys::File nothing = sys::File::open("/dev/null", O_RDONLY);
    const pid_t pid = sys::spawn({shellProgram(), "-c", installation.script, "install"},
                                 {nothing.fd(), output.writeEnd.fd(), output.writeEnd.fd()}, installation.prepare);
    output.writeEnd = {};

    std::string pending;
    std::vector<std::string> lines;
    std::string step = "Starting";
    const auto hear = [&](size_t, const std::string& bytes) {
        pending += bytes;
        const size_t end = pending.find_last_of("\r\n") + 1;
        for (const std::string& line : sys::plainLines(std::string_view(pending).substr(0, end))) {
            if (!line.starts_with("Linking ")) // micromamba has listed these already.
                installation.log(std::string(run::installLinePrefix) + line + '\n');
            if (lines.size() == rememberedLines)
                lines.erase(lines.begin());
            lines.push_back(line);
            if (line.starts_with(stepMark))
                step = line.substr(stepMark.size());
            else if (line.starts_with("Total download: "))
                step = "Downloading " + line.substr(line.find(':') + 2);
            else if (line.starts_with("Linking ") || line.starts_with("Downloading ") || line.starts_with("Building "))
                step = line.substr(0, line.find(' ', line.find(' ') + 1));
        }
        pending.erase(0, end);
    };
    const int exitCode = sys::listenTo(pid, {output.readEnd.fd(), -1}, hear, 0, [&] { installation.progress(step); });
    hear(0, "\n");
    if (exitCode != 0)
        throw std::runtime_error(installErrorIn(lines));
}

} // namespace ty::runner
