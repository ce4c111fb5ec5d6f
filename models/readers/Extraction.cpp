#include "models/readers/Extraction.h"

#include "models/readers/Words.h"

#include <algorithm>
#include <bit>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ty::readers {
namespace {

/// Never through a link, and never waiting for a pipe: a job can put anything in a file's place.
class RegularFile : public OpenFile {
public:
    RegularFile(const std::string& path, const Extraction::Opener& open)
    {
        constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
        fd = open ? open(path, flags) : ::open(path.c_str(), flags);
        if (::fstat(fd, &m_status) != 0 || !S_ISREG(m_status.st_mode))
            m_status = {};
        size = m_status.st_size;
        modifiedAt = static_cast<double>(m_status.st_mtim.tv_sec) + static_cast<double>(m_status.st_mtim.tv_nsec) / 1e9;
    }
    RegularFile(const RegularFile&) = delete;
    ~RegularFile() { ::close(fd); }

    std::tuple<std::int64_t, std::int64_t, std::int64_t> version() const
    {
        return {m_status.st_ino, size, m_status.st_mtim.tv_sec * 1'000'000'000 + m_status.st_mtim.tv_nsec};
    }

private:
    struct stat m_status = {};
};

} // namespace

FileMark FileMark::of(const OpenFile& file)
{
    constexpr std::int64_t length = 256;
    return {file.size, file.read(0, length), file.read(std::max<std::int64_t>(0, file.size - length), length)};
}

FileMark FileMark::of(const std::string& path)
{
    return of(RegularFile(path, {}));
}

bool FileMark::isContinuedBy(const OpenFile& file) const
{
    return file.size >= size && file.read(0, std::ssize(head)) == head
           && file.read(size - std::ssize(tail), std::ssize(tail)) == tail;
}

void Extraction::add(Source source)
{
    if (m_paths.insert(source.path).second && readerFor(source.path))
        m_files.push_back({std::move(source)});
}

void Extraction::update(const Sink& sink)
{
    for (Followed& followed : m_files)
        read(followed, sink, false);
}

void Extraction::finish(const Sink& sink)
{
    for (Followed& followed : m_files)
        read(followed, sink, true);
}

void Extraction::read(Followed& followed, const Sink& sink, bool isLast)
{
    using enum Reader::Writing;
    const Source& source = followed.source;
    const RegularFile file(source.path, source.open);
    if (file.size == 0)
        return;
    const bool hasChanged = std::exchange(followed.version, file.version()) != file.version();
    const Reader::Writing writing = followed.reader ? followed.reader->writing() : Rewritten;
    if (hasChanged && (writing == Rewritten || (writing == Appended && !followed.mark.isContinuedBy(file)))) {
        followed.reader = readerFor(source.path, source.filter);
        followed.reading = ++m_readings;
        if (source.earlier.size > 0 && followed.reader->writing() != Database && source.earlier.isContinuedBy(file)
            && file.size > source.earlier.size) {
            FindingsOfFile skipped(source.path, source.folder);
            while (followed.reader->read({file.fd, source.earlier.size}, skipped))
                skipped.all().clear();
        }
    }
    if (hasChanged)
        followed.mark = FileMark::of(file);
    // A database may have its changes in a file beside it.
    for (bool hasMore = hasChanged || writing == Database; hasMore;) {
        FindingsOfFile findings(source.path, source.folder);
        hasMore = followed.reader->read(file, findings);
        give(followed, findings, sink);
    }
    if (isLast) {
        FindingsOfFile findings(source.path, source.folder);
        followed.reader->finish(file, findings);
        give(followed, findings, sink);
    }
}

/// Lightning writes its table anew when a column appears, and each of Hugging Face's checkpoints has the whole history.
/// A curve that begins as it did before is such a repetition, and only what follows its known end is new.
void Extraction::give(const Followed& followed, FindingsOfFile& findings, const Sink& sink)
{
    for (Findings& found : findings.all()) {
        std::erase_if(found.curves, [](const auto& curve) { return curve.second.empty(); });
        const bool mayRepeat = found.source == CurveSource::Table || found.source == CurveSource::TrainerState;
        for (auto& [tag, points] : found.curves) {
            if (!mayRepeat)
                break;
            Given& given = m_given[{found.source, found.run, tag}];
            if (const int before = std::exchange(given.reading, followed.reading); before != followed.reading) {
                const CurvePoint first = points.front();
                given.isRepeating =
                    before != 0 && first.step == given.first.step
                    && std::bit_cast<std::uint64_t>(first.value) == std::bit_cast<std::uint64_t>(given.first.value);
                given.first = first;
            }
            if (given.isRepeating)
                points.erase(points.begin(), std::ranges::find_if(points, [&given](const CurvePoint& point) {
                                 return point.step > given.lastStep;
                             }));
            if (!points.empty()) {
                given.isRepeating = false;
                given.lastStep = points.back().step;
            }
        }
        std::erase_if(found.curves, [](const auto& curve) { return curve.second.empty(); });
        if (!found.isEmpty())
            sink(found);
    }
}

std::optional<std::string> RunNames::of(const std::string& folder, const std::vector<std::string>& roots)
{
    if (const auto known = m_names.find(folder); known != m_names.end())
        return known->second;
    const auto root = std::ranges::find_if(
        roots, [&folder](const std::string& root) { return (folder + '/').starts_with(root + '/'); });
    if (root == roots.end())
        return std::nullopt;
    std::string name = folder == *root ? "." : folder.substr(root->size() + 1);
    if (std::ranges::any_of(m_names, [&name](const auto& other) { return other.second == name; }))
        name = std::string(fileNameOf(*root)) + (folder == *root ? "" : '/' + name);
    return m_names[folder] = name;
}

} // namespace ty::readers
