#include "models/archive/Unpack.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <memory>
#include <optional>

namespace ty::unpacking {
namespace {

namespace fs = std::filesystem;
using Handle = std::unique_ptr<archive, decltype(&archive_free)>;

void require(bool worked, const Handle& handle)
{
    const char* cause = archive_error_string(handle.get());
    if (!worked)
        throw Failure(Failure::Kind::Unreadable, cause ? cause : "it is cut short or damaged");
}

/// Where an archive's name lands under `root`, or nothing if that would be outside it.
std::optional<fs::path> pathInside(const fs::path& root, const char* name)
{
    const fs::path relative = fs::path(name ? name : "").lexically_normal();
    if (relative.empty() || relative.is_absolute() || *relative.begin() == "..")
        return std::nullopt;
    return root / relative;
}

void moveInside(archive_entry* entry, const fs::path& root)
{
    const char* name = archive_entry_pathname(entry);
    const char* hardLink = archive_entry_hardlink(entry);
    const std::optional<fs::path> path = pathInside(root, name);
    const std::optional<fs::path> linked = hardLink ? pathInside(root, hardLink) : std::nullopt;
    const auto type = archive_entry_filetype(entry);
    if (!path || (hardLink ? !linked : type != AE_IFREG && type != AE_IFDIR && type != AE_IFLNK))
        throw Failure(Failure::Kind::Outside, name ? name : "");

    archive_entry_copy_pathname(entry, path->c_str());
    if (linked)
        archive_entry_copy_hardlink(entry, linked->c_str());
    // The owner must be able to copy and delete everything.
    archive_entry_set_perm(entry, (archive_entry_perm(entry) & 0777) | (type == AE_IFDIR ? 0700 : 0600));
}

Handle opened(const fs::path& file)
{
    Handle in(archive_read_new(), archive_free);
    for (const auto support :
         {archive_read_support_format_tar, archive_read_support_format_zip, archive_read_support_filter_gzip,
          archive_read_support_filter_bzip2, archive_read_support_filter_xz, archive_read_support_filter_zstd})
        support(in.get());
    require(archive_read_open_filename(in.get(), file.c_str(), 256 << 10) == ARCHIVE_OK, in);
    return in;
}

/// Null after the last.
archive_entry* nextEntry(const Handle& in)
{
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(in.get(), &entry);
    require(status == ARCHIVE_OK || status == ARCHIVE_WARN || status == ARCHIVE_EOF, in);
    return status == ARCHIVE_EOF ? nullptr : entry;
}

/// Counts an entry that began at `before` bytes as having this size.
void charge(Amount& done, Amount limit, std::int64_t before, std::int64_t size)
{
    done.bytes = std::max(done.bytes, before + std::clamp<std::int64_t>(size, 0, limit.bytes + 1));
    if (done.files > limit.files || done.bytes > limit.bytes)
        throw Failure(Failure::Kind::TooLarge, "too large");
}

} // namespace

void checkSize(const fs::path& file, Amount limit)
{
    const Handle in = opened(file);
    Amount done;
    while (archive_entry* entry = nextEntry(in)) {
        ++done.files;
        charge(done, limit, done.bytes, archive_entry_size(entry));
    }
}

Amount unpack(const fs::path& file, const fs::path& target, Amount limit,
              const std::function<void(std::int64_t)>& progress, Times times)
{
    fs::create_directories(target);
    // libarchive refuses to write through any link, so links above the target are resolved first.
    const fs::path root = fs::canonical(target);

    const Handle in = opened(file);
    const Handle out(archive_write_disk_new(), archive_free);
    archive_write_disk_set_options(out.get(), ARCHIVE_EXTRACT_SECURE_SYMLINKS | ARCHIVE_EXTRACT_SECURE_NODOTDOT
                                                  | (times == Times::Kept ? ARCHIVE_EXTRACT_TIME : 0));

    Amount done;
    // By what an entry declares, and again by what it really holds.
    const auto count = [&](std::int64_t before, std::int64_t size) {
        charge(done, limit, before, size);
        if (progress)
            progress(archive_filter_bytes(in.get(), -1));
    };
    while (archive_entry* entry = nextEntry(in)) {
        ++done.files;
        const std::int64_t before = done.bytes;
        count(before, archive_entry_size(entry));
        moveInside(entry, root);
        require(archive_write_header(out.get(), entry) == ARCHIVE_OK, out);

        const void* block = nullptr;
        size_t size = 0;
        int status = ARCHIVE_OK;
        for (la_int64_t offset = 0;
             (status = archive_read_data_block(in.get(), &block, &size, &offset)) != ARCHIVE_EOF;) {
            require(status == ARCHIVE_OK, in);
            count(before, std::min<std::int64_t>(offset, limit.bytes + 1) + static_cast<std::int64_t>(size));
            require(size == 0 || archive_write_data_block(out.get(), block, size, offset) == ARCHIVE_OK, out);
        }
        require(archive_write_finish_entry(out.get()) == ARCHIVE_OK, out);
    }
    require(archive_write_close(out.get()) == ARCHIVE_OK, out);
    return done;
}

} // namespace ty::unpacking
