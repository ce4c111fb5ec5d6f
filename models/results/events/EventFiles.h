#pragma once

#include "models/results/CurveMerger.h"
#include "models/results/events/EventFile.h"

namespace ty {

/// Event files, each of which belongs to a run. All of this blocks on the disk.
class EventFiles {
public:
    /// A folder's curves, as TensorBoard reads them.
    static CurveSet read(const QString& folder);

    void add(const QString& path, const QString& run, const EventFile::Opener& open = {});
    /// Reads what is new, in several files at once.
    void update(const std::atomic_bool& cancelled);

    /// Within a run, in the order of the files' names.
    QList<CurveMerger::Part> parts();
    QStringList warnings() const;
    /// Each file's run, by its path.
    QMap<QString, QString> runs() const;

private:
    struct Entry {
        QString run;
        EventFile file;
    };

    std::map<QString, Entry> m_files;
};

} // namespace ty
