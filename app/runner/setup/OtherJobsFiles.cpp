#include "app/runner/setup/OtherJobsFiles.h"

#include "app/common/system/Text.h"
#include "app/runner/transfer/Provision.h"

namespace ty::runner {
namespace {

/// Its files and links, as paths from the job's folder.
std::vector<fs::path> filesLeftIn(const fs::path& job)
{
    std::vector<fs::path> files;
    for (const char* part : {"work", "output", "checkpoints"}) {
        std::error_code absent;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(job / part, absent)) {
            if (entry.is_symlink() || entry.is_regular_file())
                files.push_back(entry.path().lexically_relative(job));
        }
    }
    return files;
}

/// A link that names a file of the other job by its full path, as `best.pt` may, must lead to the copy.
fs::path targetInCopy(const fs::path& link, const fs::path& other, const fs::path& own)
{
    fs::path target = fs::read_symlink(link);
    if (target.native().starts_with(other.native() + '/'))
        return own / target.lexically_relative(other);
    return target;
}

} // namespace

void copyOtherJobsFiles(const TransferContext& context)
{
    const fs::path other = context.launch.filesFrom;
    const fs::path done = context.launch.packages.folder + "/has-files";
    if (other.empty() || fs::exists(done))
        return;
    if (!fs::is_directory(other))
        throw std::runtime_error(sys::inQuotes(other) + " is gone");
    const fs::path own = fs::canonical(fs::path(context.launch.packages.folder).parent_path());
    context.progress("Copying the other job's files.", -1);
    for (const fs::path& file : filesLeftIn(other)) {
        const fs::path from = other / file;
        const fs::path to = own / file;
        // The links to data are already there, and nothing may be written through one.
        if (fs::is_symlink(to) || fs::is_directory(to) || fs::weakly_canonical(to.parent_path()) != to.parent_path())
            continue;
        fs::create_directories(to.parent_path());
        fs::remove(to);
        if (fs::is_symlink(from))
            fs::create_symlink(targetInCopy(from, other, own), to);
        else
            copyData(from, to);
    }
    fs::create_directories(done.parent_path());
    sys::createFile(done);
}

} // namespace ty::runner
