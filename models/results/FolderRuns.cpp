#include "models/results/FolderRuns.h"

#include "models/core/Paths.h"
#include "models/core/Text.h"
#include "models/readers/Extraction.h"
#include "models/readers/Store.h"
#include "models/results/StoredResults.h"

#include <QDir>
#include <QRegularExpression>
#include <QSysInfo>
#include <QThread>

#include <mutex>
#include <thread>

namespace ty {
namespace {

using readers::Extraction;

class ResultSearch {
public:
    explicit ResultSearch(const QString& folder) { search(folder, "."); }

    /// Reads several files at once, and calls `sink` for one at a time.
    void extract(const Extraction::Sink& sink)
    {
        std::mutex mutex;
        std::atomic<size_t> next = 0;
        const auto work = [&] {
            for (size_t i = next++; i < m_extractions.size(); i = next++) {
                m_extractions[i].finish([&](const readers::Findings& findings) {
                    const std::scoped_lock lock(mutex);
                    sink(findings);
                });
            }
        };
        std::vector<std::jthread> helpers;
        while (std::ssize(helpers) + 1
               < std::min<qsizetype>({std::ssize(m_extractions), QThread::idealThreadCount(), 8}))
            helpers.emplace_back(work);
        work();
    }

private:
    void search(const QString& folder, const QString& name)
    {
        const QDir real(QFileInfo(folder).canonicalFilePath());
        if (m_visited.contains(real.path()) || real.exists("pyvenv.cfg") || real.exists("conda-meta"))
            return;
        m_visited << real.path();
        QFileInfoList entries = real.entryInfoList(QDir::AllEntries | QDir::NoDotAndDotDot | QDir::Hidden, QDir::Name);
        std::ranges::stable_partition(entries, std::not_fn(&QFileInfo::isSymLink));
        for (const QFileInfo& entry : std::as_const(entries)) {
            if (entry.isDir() && (!entry.fileName().startsWith('.') || entry.fileName() == ".hydra"))
                search(entry.filePath(), QDir::cleanPath(name + '/' + entry.fileName()));
            else if (entry.isFile() && readers::readerFor(entry.filePath().toStdString()))
                add(entry, name);
        }
    }

    void add(const QFileInfo& file, const QString& folder)
    {
        // A run's checkpoints repeat each other's history, so one extraction reads them all.
        const bool repeats = file.fileName() == "trainer_state.json";
        if (!repeats || m_extractions.empty())
            m_extractions.emplace_back();
        if (m_visited.contains(file.canonicalFilePath()))
            return;
        m_visited << file.canonicalFilePath();
        Extraction& extraction = repeats ? m_extractions.front() : m_extractions.back();
        extraction.add({file.canonicalFilePath().toStdString(), folder.toStdString()});
    }

    QSet<QString> m_visited;
    std::deque<Extraction> m_extractions;
};

bool isTracked(const readers::Findings& findings)
{
    return findings.source == CurveSource::Wandb || findings.source == CurveSource::Mlflow;
}

/// Says which folder is the whole of the run that a file belongs to.
class RunFolders {
public:
    RunFolders(const std::deque<readers::Findings>& all, QString top) : m_top(std::move(top))
    {
        for (const readers::Findings& findings : all) {
            const QString folder = fromUtf8(findings.path).section('/', 0, -2);
            if (folder.endsWith("/.hydra"))
                m_hydras << folder.section('/', 0, -2);
            else if (findings.source == CurveSource::TrainerState
                     || (findings.source == CurveSource::EventFiles && folder != m_top))
                m_holders << withoutPart(folder);
        }
    }

    /// Empty for a tracker's run that stands by itself.
    QString of(const readers::Findings& findings) const
    {
        const QString folder = fromUtf8(findings.path).section('/', 0, -2);
        QString owner = isTracked(findings) ? QString() : withoutPart(folder);
        for (QString above = folder; !above.isEmpty(); above = above.section('/', 0, -2)) {
            if (m_hydras.contains(above) || (!isTracked(findings) && m_holders.contains(above)))
                owner = above;
        }
        return owner;
    }

private:
    QString withoutPart(QString folder) const
    {
        static const QRegularExpression part(R"(/(train|validation|val|test|eval|checkpoint-\d+|\d{10}\.\d+)\z)");
        return folder == m_top ? folder : folder.remove(part);
    }

    QString m_top;
    QSet<QString> m_hydras;
    QSet<QString> m_holders;
};

} // namespace

CurveSet curvesInFolder(const QString& folder)
{
    StoredResults results;
    ResultSearch(folder).extract([&results](const readers::Findings& findings) { results.take(findings); });
    CurveMerger merger;
    merger.update(results.parts());
    CurveSet set = merger.since({});
    set.finalValues = results.finalValues();
    set.warnings = results.warnings();
    set.cursor.clear();
    return set;
}

QList<FoundRun> runsInFolder(const QString& folder)
{
    const QString top = QFileInfo(folder).canonicalFilePath();
    std::deque<readers::Findings> all;
    ResultSearch(top).extract([&all](const readers::Findings& findings) { all.push_back(findings); });
    std::ranges::stable_sort(all, {}, &readers::Findings::path);

    const RunFolders folders(all, top);
    QMap<QString, FoundRun> runs;
    QSet<QString> withResults;
    for (readers::Findings& findings : all) {
        const QString place = folders.of(findings);
        const QString id = fromUtf8(findings.run);
        const QString origin =
            place.isEmpty() ? keyOf(findings.source) + ':' + id : QSysInfo::machineHostName() + ':' + place;
        FoundRun& run = runs[origin];
        if (run.origin.isEmpty() && place.isEmpty())
            run = {keyOf(findings.source) + '-' + id.left(8), origin, fromUtf8(findings.path).section('/', 0, -2)};
        else if (run.origin.isEmpty())
            run = {place != top && liesIn(place, top) ? place.sliced(top.size() + 1) : place.section('/', -1), origin,
                   place};
        if (place.isEmpty() && !findings.title.empty())
            run.name = fromUtf8(findings.title);
        if (!isTracked(findings))
            findings.run = QDir::cleanPath("./" + QDir(place).relativeFilePath(top + '/' + id)).toStdString();
        if (!findings.curves.empty() || !findings.finalValues.empty()
            || (isTracked(findings) && !findings.parameters.empty()))
            withResults << origin;
        run.store += readers::storeRecordsOf(std::exchange(findings, {}));
    }
    runs.removeIf(
        [&withResults](const QMap<QString, FoundRun>::iterator& run) { return !withResults.contains(run.key()); });
    return runs.values();
}

} // namespace ty
