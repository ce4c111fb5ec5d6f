#pragma once

#include "models/results/CurveMerger.h"

#include <QMap>
#include <QSet>

namespace ty {

/// All that the readers have found for one job, or in one folder.
class StoredResults {
public:
    /// `task` is the place of the task whose runner found it.
    void take(const readers::Findings& findings, int attempt = 1, qsizetype task = 0);

    /// Later attempts come later.
    QList<CurveMerger::Part> parts();
    bool hasEventFile(const QString& name, const QString& run) const { return m_eventFiles.contains({name, run}); }
    const QMap<QString, QString>& parameters() const { return m_parameters; }
    const QMap<QString, double>& finalValues() const { return m_finalValues; }
    /// Of the latest attempt that has each.
    const QMap<QString, QString>& provenance() const { return m_provenance; }
    const QStringList& warnings() const { return m_warnings; }

private:
    /// One run in one file, as one task's runner read it. Tasks that share a folder each read the same files.
    struct Copy {
        std::map<std::string, Segment> segments;
        qsizetype points = 0;
    };
    struct Run {
        CurveSource source = CurveSource::None;
        QString name;
        qsizetype arrival = 0;
        std::map<qsizetype, Copy> copies; ///< By task.
    };

    QString nameOf(const Run& run, const QStringList& others) const;

    std::map<int, std::map<std::pair<std::string, std::string>, Run>> m_runs; ///< By attempt, and by path and run.
    qsizetype m_arrivals = 0;
    QSet<std::pair<QString, QString>> m_eventFiles;
    QHash<QString, QString> m_titles; ///< By the id that a tracker gave the run.
    QMap<QString, QString> m_parameters;
    QMap<QString, double> m_finalValues;
    QMap<QString, QString> m_provenance;
    QStringList m_warnings;
};

} // namespace ty
