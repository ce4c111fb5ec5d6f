#include "models/presentation/ResultDetails.h"

#include "models/core/Text.h"

namespace ty {

QList<QStringList> metricRows(const QList<MetricResult>& metrics)
{
    QList<QStringList> rows;
    for (const MetricResult& metric : metrics)
        rows << QStringList{metric.name, metric.last ? formatFigure(*metric.last) : Tr::tr("not finite"),
                            metric.best ? formatFigure(*metric.best) : "–"};
    return rows;
}

QList<Detail> provenanceDetails(const Provenance& provenance)
{
    const qsizetype changed = ('\n' + provenance.diff).count("\ndiff ");
    const QString changes = counted(static_cast<double>(changed), Tr::tr("file"), Tr::tr("files"));
    return withValues({{Tr::tr("Commit"), provenance.commit, true},
                       {Tr::tr("Not committed"), changed > 0 ? Tr::tr("changes in %1").arg(changes) : QString()},
                       {"Python", provenance.python},
                       {"CUDA", provenance.cuda},
                       {Tr::tr("Driver"), provenance.driver},
                       {"GPU", provenance.gpu}});
}

QString differenceText(const JobDifference& difference)
{
    const auto orNone = [](const QString& text) { return text.isEmpty() ? Tr::tr("none") : text; };
    QString environment;
    for (const JobDifference::Change& change : difference.environment)
        environment += change.name + ": " + orNone(change.from) + " → " + orNone(change.to) + '\n';
    if (environment.isEmpty())
        environment = Tr::tr("The packages and the machine are the same.") + '\n';
    return environment + '\n'
           + (difference.code.isEmpty() ? Tr::tr("The code has no recorded difference.") : difference.code);
}

QString figuresText(const Checkpoint& checkpoint)
{
    return joined(textsOf(checkpoint.metrics,
                          [](const NamedFigure& figure) { return figure.name + ' ' + formatFigure(figure.value); }));
}

} // namespace ty
