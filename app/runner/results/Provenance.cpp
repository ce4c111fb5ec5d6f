#include "app/runner/results/Provenance.h"

#include "app/common/system/Text.h"
#include "models/readers/Words.h"

#include <algorithm>
#include <fcntl.h>

namespace ty::runner {
namespace {

/// Empty if the command fails.
std::string outputOf(const std::vector<std::string>& command)
{
    constexpr std::int64_t limitMs = 10'000;
    constexpr size_t mostBytes = 1 << 20;
    const sys::File nothing = sys::File::open("/dev/null", O_RDWR);
    sys::Pipe pipe = sys::Pipe::make();
    const pid_t child = sys::spawn(command, {nothing.fd(), pipe.writeEnd.fd(), nothing.fd()});
    pipe.writeEnd = {};
    std::string output;
    const auto keep = [&output](size_t, const std::string& bytes) {
        output.append(bytes, 0, mostBytes - output.size());
    };
    return sys::listenTo(child, {pipe.readEnd.fd(), -1}, keep, limitMs) == 0 ? output : std::string();
}

/// A job's own copy changes only by the job's doing, so its first attempt speaks for all.
bool isInRepository(const run::Launch& launch)
{
    if (!launch.isInPlace)
        return launch.attempt == 1 && sys::exists(launch.ownFolder() + "/.git");
    for (fs::path folder = launch.workdir; folder.has_relative_path(); folder = folder.parent_path()) {
        if (sys::exists(folder / ".git"))
            return true;
    }
    return false;
}

void addGit(const run::Launch& launch, readers::ByName<std::string>& provenance)
{
    constexpr size_t mostFiles = 500;
    const auto git = [&launch](const std::vector<std::string>& arguments) {
        std::vector<std::string> command{"git", "--no-optional-locks", "--literal-pathspecs", "-C", launch.ownFolder()};
        command.insert(command.end(), arguments.begin(), arguments.end());
        return outputOf(command);
    };
    const std::vector<std::string> head = sys::split(git({"rev-parse", "--show-cdup", "HEAD"}), '\n');
    if (head.size() != 2)
        return;
    provenance["commit"] = head[1];
    std::vector<std::string> diff{"diff",          "--no-ext-diff",   "--no-textconv",   "--no-color", "--no-renames",
                                  "--no-relative", "--src-prefix=a/", "--dst-prefix=b/", "HEAD",       "--"};
    const size_t options = diff.size();
    for (const std::string& file : sys::split(git({"diff", "--no-relative", "--name-only", "-z", "HEAD"}), '\0')) {
        // A file that its owner has closed to others stays closed. In a copy, a link stands for it, or for linked data.
        struct stat status = {};
        const bool isThere = ::lstat((launch.ownFolder() + '/' + head[0] + file).c_str(), &status) == 0;
        if ((!isThere || (S_ISREG(status.st_mode) && (status.st_mode & S_IROTH) != 0)) && diff.size() < mostFiles)
            diff.push_back(head[0] + file);
    }
    provenance["diff"] = diff.size() > options ? git(diff) : std::string();
}

void addGpus(const run::Launch& launch, readers::ByName<std::string>& provenance)
{
    const std::string rows =
        outputOf({launch.nvidiaSmi, "--query-gpu=index,driver_version,name", "--format=csv,noheader,nounits"});
    for (const std::string& row : sys::split(rows, '\n')) {
        const std::vector<std::string_view> cells = readers::split(row, ',');
        if (cells.size() < 3 || std::ranges::count(launch.gpus, std::strtol(row.c_str(), nullptr, 10)) == 0)
            continue;
        provenance["driver"] = readers::trimmed(cells[1]);
        std::string& names = provenance["gpu"];
        if (const std::string_view name = readers::trimmed(cells[2]); names.find(name) == std::string::npos)
            names.append(names.empty() ? "" : ", ").append(name);
    }
}

} // namespace

bool hasProvenance(const run::Launch& launch)
{
    return launch.leads && (!launch.gpus.empty() || isInRepository(launch));
}

readers::ByName<std::string> provenanceOf(const run::Launch& launch)
{
    readers::ByName<std::string> provenance;
    if (isInRepository(launch))
        addGit(launch, provenance);
    if (!launch.gpus.empty() && !launch.nvidiaSmi.empty())
        addGpus(launch, provenance);
    return provenance;
}

readers::ByName<std::string> provenanceIn(const std::string& environment)
{
    readers::ByName<std::string> provenance;
    for (const std::string& line : sys::split(environment, '\n')) {
        const std::string name = line.substr(0, line.find(' '));
        const std::string version = line.substr(std::min(line.size(), name.size() + 1));
        if (name == "python" || name == "cuda")
            provenance[name] = version;
        else
            provenance["packages"] += line + '\n';
    }
    return provenance;
}

} // namespace ty::runner
