#include "models/results/events/EventFiles.h"

#include <QDir>
#include <QDirIterator>
#include <QFileInfo>
#include <QThread>

#include <thread>

namespace ty {

CurveSet EventFiles::read(const QString& folder)
{
    const QDir root(QDir(folder).absolutePath());
    EventFiles files;
    for (QDirIterator found(root.path(), {"*tfevents*"}, QDir::Files | QDir::Hidden | QDir::CaseSensitive,
                            QDirIterator::Subdirectories | QDirIterator::FollowSymlinks);
         found.hasNext();) {
        const QString path = found.next();
        const QFileInfo file(path);
        const QString run = root.relativeFilePath(file.path());
        files.m_files.try_emplace(path, run.isEmpty() ? "." : run,
                                  EventFile(file.isSymLink() ? file.canonicalFilePath() : path));
    }
    files.update(false);
    CurveMerger merger;
    merger.update(files.parts());
    CurveSet set = merger.since({});
    set.source = set.curves.isEmpty() ? CurveSource::None : CurveSource::EventFiles;
    set.warnings = files.warnings();
    set.cursor.clear();
    return set;
}

void EventFiles::add(const QString& path, const QString& run, const EventFile::Opener& open)
{
    m_files.try_emplace(path, run, EventFile(path, open));
}

void EventFiles::update(const std::atomic_bool& cancelled)
{
    std::vector<EventFile*> files;
    files.reserve(m_files.size());
    for (auto& [path, entry] : m_files)
        files.push_back(&entry.file);
    std::atomic<size_t> next = 0;
    const auto work = [&] {
        for (size_t i = next++; i < files.size(); i = next++)
            files[i]->update(cancelled);
    };
    std::vector<std::jthread> helpers;
    while (std::ssize(helpers) + 1 < std::min<qsizetype>({std::ssize(files), QThread::idealThreadCount(), 8}))
        helpers.emplace_back(work);
    work();
}

QList<CurveMerger::Part> EventFiles::parts()
{
    QList<CurveMerger::Part> parts;
    for (auto& [path, entry] : m_files) {
        for (Segment& segment : entry.file.segments())
            parts << CurveMerger::Part{entry.run, &segment};
    }
    return parts;
}

QStringList EventFiles::warnings() const
{
    QStringList warnings;
    for (const auto& [path, entry] : m_files) {
        if (!entry.file.warning().isEmpty())
            warnings << entry.file.warning();
    }
    return warnings;
}

QMap<QString, QString> EventFiles::runs() const
{
    QMap<QString, QString> runs;
    for (const auto& [path, entry] : m_files)
        runs.insert(path, entry.run);
    return runs;
}

} // namespace ty
