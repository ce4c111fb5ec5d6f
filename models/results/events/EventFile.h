#pragma once

#include "models/results/Segment.h"

#include <deque>
#include <string>
#include <unordered_map>

namespace ty {

/// The scalars of one TensorBoard event file, read as it grows.
class EventFile {
public:
    /// Like open(2).
    using Opener = std::function<int(const QString& path, int flags)>;

    explicit EventFile(QString path, Opener open = {}) : m_path(std::move(path)), m_open(std::move(open)) {}

    /// Reads the records that are whole by now. A file that has been replaced is read again.
    void update(const std::atomic_bool& cancelled);
    std::deque<Segment>& segments() { return m_segments; }
    /// What is wrong with the file, as a sentence that names it.
    const QString& warning() const { return m_warning; }

private:
    struct TextHash : std::hash<std::string_view> {
        using is_transparent = void; // NOLINT(readability-identifier-naming): the standard's name.
    };

    /// Returns how many bytes the next record needs, or 0 to read on.
    qint64 takeRecords(std::string_view bytes, qint64 fileSize);
    void takeEvent(std::string_view event);
    void takeValue(std::string_view value, CurvePoint point);

    QString m_path;
    Opener m_open;
    qint64 m_offset = 0;
    std::string m_head; ///< The first bytes, by which the file is known.
    bool m_isAbandoned = false;
    QString m_warning;
    std::deque<Segment> m_segments;
    /// Only those of scalars. A writer may say that a tensor is one only with its first value.
    std::unordered_map<std::string, Segment*, TextHash, std::equal_to<>> m_tags;
};

} // namespace ty
