#include "app/server/engines/remote/Mirror.h"

#include "app/common/protocol/Pod.h"
#include "models/core/Text.h"

#include <fcntl.h>
#include <unistd.h>

namespace ty::server {
namespace {

sys::File openToAppend(const Account& owner, const std::string& path)
{
    owner.makeFolders(fromUtf8(path).section('/', 0, -2));
    return owner.openRegular(path, O_WRONLY | O_CREAT | O_APPEND);
}

/// The index is not fetched, since it must never be ahead of the copy, and a plain sbatch job has none.
void extendIndex(const Account& owner, const std::string& log)
{
    constexpr qint64 entryBytes = sizeof(std::int64_t);
    const run::RunFolder folder{log.substr(0, log.rfind('/'))};
    const sys::File text = owner.openRegular(log);
    const sys::File index = owner.openRegular(folder.lineIndex(), O_RDWR | O_CREAT | O_APPEND);
    const qint64 blocks = index.size() / entryBytes;
    run::LineCount count{blocks * run::indexBlockBytes};
    if (!index || ::ftruncate(index.fd(), blocks * entryBytes) != 0)
        return;
    if (blocks > 0)
        index.readAt((blocks - 1) * entryBytes, entryBytes).copy(reinterpret_cast<char*>(&count.lines), entryBytes);
    while (count.bytes + run::indexBlockBytes <= text.size()) {
        if (sys::writeAll(index.fd(), count.take(text.readAt(count.bytes, run::indexBlockBytes))) != entryBytes)
            return;
    }
}

/// Gives how many bytes were saved.
qint64 append(const MirroredFile& file, const FileContent& content)
{
    const size_t saved = sys::writeAll(openToAppend(*file.owner, file.local).fd(), content.bytes);
    if (!file.alsoInto.empty())
        sys::writeAll(openToAppend(*file.owner, file.alsoInto).fd(), std::string_view(content.bytes).substr(0, saved));
    if (file.kind == MirroredFile::Kind::Log) {
        const std::string& log = file.alsoInto.empty() ? file.local : file.alsoInto;
        extendIndex(*file.owner, log);
        file.owner->stamp(fromUtf8(log), content.modified, 0600); // An error in it gets the log's time.
    }
    return static_cast<qint64>(saved);
}

class Copies : public Account {
public:
    Copies(const Account& owner, const QString& home, const QString& copy)
        : Account({}, {}), m_owner(owner), m_home(home.toStdString()), m_copy(copy.toStdString())
    {
    }

    run::Reply ask(const run::Request& request) const override
    {
        run::Request moved{request.verb, copyOf(request.path), request.number, request.text};
        for (const std::string& word : request.words)
            moved.words.push_back(copyOf(word));
        return m_owner.ask(moved);
    }

private:
    std::string copyOf(const std::string& path) const
    {
        return path.starts_with(m_home) ? m_copy + path.substr(m_home.size()) : path;
    }

    const Account& m_owner;
    std::string m_home;
    std::string m_copy;
};

} // namespace

std::shared_ptr<const Account> accountOfCopies(const Account& owner, const QString& home, const QString& copy)
{
    return std::make_shared<Copies>(owner, home, copy);
}

std::optional<QList<FileContent>> readParts(const Account& cluster, const QList<FilePart>& parts, qint64 budget)
{
    run::Request request{run::Verb::Read, {}, budget};
    for (const FilePart& part : parts)
        request.words.insert(request.words.end(),
                             {part.path, std::to_string(part.offset), std::to_string(part.length)});
    run::Reply reply = parts.isEmpty() ? run::Reply{} : cluster.ask(request);
    if (reply.error != 0 || reply.words.size() != request.words.size())
        return std::nullopt;
    QList<FileContent> contents;
    for (size_t at = 0; at < reply.words.size(); at += 3)
        contents << FileContent{reply.number(at), fromEpochMs(reply.number(at + 1)), std::move(reply.words[at + 2])};
    return contents;
}

std::optional<QList<MirrorProgress>> catchUp(const Account& cluster, const QList<MirroredFile>& files)
{
    // One job that prints without end must leave room for the others, and a poll must end in time on a slow connection.
    QList<FilePart> parts;
    for (const MirroredFile& file : files)
        parts << FilePart{file.remote, file.owner->statusOf(file.local).st_size, run::pod::longestFetch};
    const std::optional<QList<FileContent>> contents = readParts(cluster, parts, 8 * MiB);
    if (!contents)
        return std::nullopt;

    QList<MirrorProgress> progress;
    for (qsizetype i = 0; i < files.size(); ++i) {
        const FileContent& content = contents->at(i);
        const bool startsAnew =
            files[i].kind == MirroredFile::Kind::MayStartAnew && content.exists() && content.size < parts[i].offset;
        if (startsAnew)
            files[i].owner->openRegular(files[i].local, O_WRONLY | O_TRUNC);
        // A copy whose owner cannot be asked looks empty, and must not get its start a second time.
        const bool fits =
            !content.bytes.empty() && openToAppend(*files[i].owner, files[i].local).size() == parts[i].offset;
        const qint64 saved = fits ? append(files[i], content) : 0;
        progress << MirrorProgress{saved > 0, !startsAnew && parts[i].offset + saved >= content.size, content.modified};
    }
    return progress;
}

} // namespace ty::server
