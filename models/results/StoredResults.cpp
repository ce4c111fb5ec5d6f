#include "models/results/StoredResults.h"

#include "models/core/Text.h"

namespace ty {

void StoredResults::take(const readers::Findings& findings, int attempt, qsizetype task)
{
    constexpr qsizetype mostValues = 5000;
    for (const auto& [name, value] : findings.parameters) {
        if (m_parameters.size() < mostValues)
            m_parameters.insert(fromUtf8(name), fromUtf8(value));
    }
    for (const auto& [name, value] : findings.finalValues) {
        if (m_finalValues.size() < mostValues)
            m_finalValues.insert(fromUtf8(name), value);
    }
    for (const auto& [name, value] : findings.provenance)
        m_provenance.insert(fromUtf8(name), fromUtf8(value));
    if (const QString warning = fromUtf8(findings.warning); !warning.isEmpty() && !m_warnings.contains(warning))
        m_warnings << warning;
    if (!findings.title.empty())
        m_titles.insert(fromUtf8(findings.run), fromUtf8(findings.title));
    if (findings.source == CurveSource::EventFiles)
        m_eventFiles.insert({fromUtf8(findings.path).section('/', -1), fromUtf8(findings.run)});
    if (findings.curves.empty())
        return;

    const Run first{findings.source, fromUtf8(findings.run), m_arrivals++};
    Copy& copy = m_runs[attempt].try_emplace({findings.path, findings.run}, first).first->second.copies[task];
    for (const auto& [tag, points] : findings.curves) {
        Segment& segment = copy.segments[tag];
        if (segment.tag.isNull())
            segment.tag = fromUtf8(tag);
        segment.add(points);
        copy.points += std::ssize(points);
    }
}

/// A tracker's run gets a new id in each attempt. So that they join, an attempt's only run is named after the tracker.
QString StoredResults::nameOf(const Run& run, const QStringList& others) const
{
    if (run.source != CurveSource::Wandb && run.source != CurveSource::Mlflow)
        return run.name;
    if (others.size() == 1)
        return keyOf(run.source);
    const QString title = m_titles.value(run.name);
    const auto hasTitle = [&](const QString& id) { return m_titles.value(id) == title; };
    return keyOf(run.source) + '/'
           + (title.isEmpty() || std::ranges::count_if(others, hasTitle) > 1 ? run.name : title);
}

QList<CurveMerger::Part> StoredResults::parts()
{
    QList<CurveMerger::Part> parts;
    for (auto& [attempt, byPath] : m_runs) {
        QList<Run*> runs;
        QMap<CurveSource, QStringList> names;
        for (auto& [key, run] : byPath) {
            runs << &run;
            names[run.source] << run.name;
        }
        for (QStringList& ofSource : names)
            ofSource.removeDuplicates();
        // Event files stay in the order of their names, as in TensorBoard.
        std::ranges::stable_sort(
            runs, {}, [](const Run* run) { return run->source == CurveSource::EventFiles ? 0 : run->arrival; });
        for (Run* run : std::as_const(runs)) {
            const QString name = nameOf(*run, names[run->source]);
            Copy& fullest =
                std::ranges::max_element(run->copies, {}, [](const auto& copy) { return copy.second.points; })->second;
            for (auto& [tag, segment] : fullest.segments)
                parts << CurveMerger::Part{name, segment.tag, &segment, run->source};
        }
    }
    return parts;
}

} // namespace ty
