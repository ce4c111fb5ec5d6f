#include "app/server/api/TarStream.h"

#include <archive.h>
#include <archive_entry.h>

namespace ty::server {

TarStream::TarStream(QList<FileEntry> entries, qsizetype prefix, std::function<PieceReader(const QString&)> open)
    : m_entries(std::move(entries)), m_prefix(prefix), m_open(std::move(open)),
      // Freeing alone would first fill up an unfinished file, of whatever size.
      m_archive(archive_write_new(), [](archive* writer) {
          archive_write_fail(writer);
          return archive_write_free(writer);
      })
{
    m_entries.removeIf([](const FileEntry& entry) { return entry.kind == FileKind::Other; });
    archive_write_set_format_gnutar(m_archive.get());
    archive_write_set_bytes_per_block(m_archive.get(), 0);
    const auto write = [](archive*, void* written, const void* bytes, size_t count) {
        static_cast<QByteArray*>(written)->append(static_cast<const char*>(bytes), static_cast<qsizetype>(count));
        return static_cast<la_ssize_t>(count);
    };
    archive_write_open(m_archive.get(), &m_written, nullptr, write, nullptr);
}

bool TarStream::begin(const FileEntry& entry)
{
    const bool isFile = entry.kind == FileKind::File;
    m_offset = 0;
    m_size = isFile ? entry.size : 0;
    m_read = isFile ? m_open(entry.path) : nullptr;
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> header(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(header.get(), entry.path.mid(m_prefix).toUtf8());
    archive_entry_set_filetype(header.get(), isFile ? AE_IFREG : AE_IFDIR);
    archive_entry_set_perm(header.get(), isFile && !entry.isExecutable ? 0644 : 0755);
    archive_entry_set_size(header.get(), m_size);
    archive_entry_set_mtime(header.get(), toEpochMs(entry.modifiedAt) / 1000, 0);
    return archive_write_header(m_archive.get(), header.get()) >= ARCHIVE_WARN;
}

std::optional<QByteArray> TarStream::next()
{
    while (m_archive && m_written.size() < MiB) {
        if (m_offset < m_size) {
            const std::string piece = m_read(m_offset, std::min(m_size - m_offset, 4 * MiB));
            if (piece.empty() || archive_write_data(m_archive.get(), piece.data(), piece.size()) < 0)
                return std::nullopt;
            m_offset += std::ssize(piece);
        } else if (m_entries.isEmpty()) {
            archive_write_close(m_archive.get());
            m_archive.reset();
        } else if (!begin(m_entries.takeFirst())) {
            return std::nullopt;
        }
    }
    return std::exchange(m_written, {});
}

} // namespace ty::server
