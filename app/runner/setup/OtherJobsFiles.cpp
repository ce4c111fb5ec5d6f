#include "app/runner/setup/OtherJobsFiles.h"

#include "app/common/system/Copy.h"
#include "app/common/system/Text.h"

#include <algorithm>
#include <fcntl.h>

namespace ty::runner {
namespace {

constexpr std::uintmax_t mostCopiedBytes = std::uintmax_t{10} << 30;

struct LeftFile {
    fs::path path; ///< From the job's folder.
    std::uintmax_t size = 0;
};

/// Smallest first.
std::vector<LeftFile> filesLeftIn(const fs::path& job)
{
    std::vector<LeftFile> files;
    for (const char* part : {"work", "output", "checkpoints"}) {
        std::error_code absent;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(job / part, absent)) {
            if (entry.is_symlink() || entry.is_regular_file())
                files.push_back({entry.path().lexically_relative(job), entry.is_symlink() ? 0 : entry.file_size()});
        }
    }
    std::ranges::sort(files, {}, &LeftFile::size);
    return files;
}

void copyWithTime(const fs::path& from, const fs::path& to)
{
    const sys::File source = sys::File::openRegular(from);
    const sys::File copy = source ? sys::File::open(to, O_WRONLY | O_CREAT | O_EXCL) : sys::File();
    if (!copy || !sys::copyBytes(source, copy))
        sys::throwLastError(from);
    fs::permissions(to, fs::status(from).permissions());
    fs::last_write_time(to, fs::last_write_time(from));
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
    std::uintmax_t copied = 0;
    std::vector<std::string> linked;
    for (const LeftFile& file : filesLeftIn(other)) {
        const fs::path from = other / file.path;
        const fs::path to = own / file.path;
        // The links to data are already there, and nothing may be written through one.
        if (fs::is_symlink(to) || fs::is_directory(to) || fs::weakly_canonical(to.parent_path()) != to.parent_path())
            continue;
        fs::create_directories(to.parent_path());
        fs::remove(to);
        copied += file.size;
        if (fs::is_symlink(from)) {
            fs::copy_symlink(from, to);
        } else if (copied <= mostCopiedBytes) {
            copyWithTime(from, to);
        } else {
            fs::create_symlink(from, to);
            linked.push_back(file.path);
        }
    }
    if (!linked.empty())
        context.note(run::EventType::Warning,
                     "Linked and not copied, so shared with the other job: " + sys::listInQuotes(linked) + '.');
    fs::create_directories(done.parent_path());
    sys::createFile(done);
}

} // namespace ty::runner
