#include "models/snapshot/CodeArchive.h"

#include "models/archive/Unpack.h"
#include "models/core/Limits.h"
#include "models/core/Text.h"

#include <QFile>
#include <archive.h>
#include <archive_entry.h>

#include <filesystem>
#include <fstream>

namespace ty {

Result<> packCode(const std::vector<CodeEntry>& entries, const QString& archiveFile, const PackProgress& progress)
{
    qint64 total = 0;
    for (const CodeEntry& entry : entries)
        total += entry.size;

    const std::unique_ptr<archive, decltype(&archive_free)> out(archive_write_new(), archive_free);
    const auto writeError = [&out] {
        const char* reported = archive_error_string(out.get());
        const QString cause = reported ? fromUtf8(reported) : Tr::tr("unknown cause");
        return codeError(Tr::tr("The snapshot could not be written: %1.").arg(cause), ErrorCode::Storage);
    };
    archive_write_set_format_gnutar(out.get()); // Keeps names as bytes, whatever the locale.
    if (archive_write_open_filename(out.get(), QFile::encodeName(archiveFile).constData()) != ARCHIVE_OK)
        return writeError();

    qint64 done = 0;
    std::vector<char> buffer(256 * KiB);
    for (const CodeEntry& entry : entries) {
        const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> header(archive_entry_new(),
                                                                                   archive_entry_free);
        archive_entry_copy_pathname(header.get(), entry.path.c_str());
        constexpr std::array<unsigned, 3> types{AE_IFDIR, AE_IFREG, AE_IFLNK};
        archive_entry_set_filetype(header.get(), types.at(static_cast<size_t>(entry.kind)));
        archive_entry_set_perm(header.get(), static_cast<mode_t>(entry.mode));
        archive_entry_set_size(header.get(), entry.size);
        archive_entry_set_mtime(header.get(), entry.modifiedNs / 1'000'000'000, 0);
        if (entry.kind == CodeEntry::Kind::Link)
            archive_entry_copy_symlink(header.get(), entry.source.c_str());
        if (archive_write_header(out.get(), header.get()) < ARCHIVE_WARN)
            return writeError();
        if (entry.size == 0)
            continue;

        std::ifstream file(entry.source, std::ios::binary);
        for (qint64 left = entry.size; left > 0; left -= file.gcount()) {
            if (!file.read(buffer.data(), std::min<qint64>(left, std::ssize(buffer))))
                return codeError(Tr::tr("%1 could not be read, or changed while it was copied.")
                                     .arg(inQuotes(fromUtf8(entry.path.native()))));
            if (archive_write_data(out.get(), buffer.data(), file.gcount()) < 0)
                return writeError();
            done += file.gcount();
            if (progress && !progress(done, total))
                return Error{ErrorCode::Cancelled, Tr::tr("Cancelled.")};
        }
    }
    if (archive_write_close(out.get()) != ARCHIVE_OK)
        return writeError();
    return {};
}

Result<SnapshotInfo> unpackCode(const QString& archiveFile, const QString& target)
{
    try {
        constexpr unpacking::Amount limit{limits::snapshotFiles + limits::gitRecordFiles,
                                          limits::snapshotBytes + limits::snapshotModelBytes};
        unpacking::checkSize(archiveFile.toStdString(), limit);
        const unpacking::Amount amount =
            unpacking::unpack(archiveFile.toStdString(), target.toStdString(), limit, {}, unpacking::Times::Kept);
        return SnapshotInfo{.files = amount.files, .bytes = amount.bytes};
    } catch (const unpacking::Failure& failure) {
        if (failure.kind == unpacking::Failure::Kind::TooLarge)
            return codeError(snapshotLimits(), ErrorCode::TooLarge);
        if (failure.kind == unpacking::Failure::Kind::Outside)
            return codeError(Tr::tr("The entry %1 leads outside the snapshot, or is not a file, folder or link.")
                                 .arg(inQuotes(fromUtf8(failure.what()))));
        return codeError(Tr::tr("The snapshot could not be unpacked: %1.").arg(fromUtf8(failure.what())));
    } catch (const std::filesystem::filesystem_error& error) {
        return codeError(error);
    }
}

} // namespace ty
