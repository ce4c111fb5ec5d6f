#include "app/cli/support/Command.h"
#include "models/results/Comparison.h"
#include "models/results/CurveFormats.h"
#include "models/results/FolderRuns.h"

#include <QFileInfo>

namespace ty::cli {
namespace {

void printCurveSummary(const CurveSet& set)
{
    QList<QStringList> rows{{"RUN", "TAG", "POINTS", "LAST STEP", "LAST", "MIN", "MAX"}};
    for (const Curve& curve : set.curves) {
        const CurveFigures figures = CurveFigures::of({{curve}}).first();
        const auto text = [](std::optional<double> value) { return value ? formatFigure(*value) : "-"; };
        rows << QStringList{curve.run,
                            curve.tag,
                            QString::number(curve.points.size()),
                            QString::number(curve.points.last().step),
                            text(figures.last),
                            text(figures.lowest),
                            text(figures.highest)};
    }
    if (set.curves.isEmpty())
        printLine(Tr::tr("No curves were found."), stderr);
    else
        printTable(rows);
}

Result<CurveSet> curvesOfJob(Session& session, const QString& word, const QString& project, const QStringList& added,
                             bool clears, const QString& attempt)
{
    const Job job = TRY(session.findJob(word, project));
    const int number = TRY(optionValue("--attempt", attempt, parseCount, job.current().number));
    if (clears || !added.isEmpty()) {
        QStringList patterns = (clears ? QStringList() : job.spec.curvePatterns) + added;
        patterns.removeDuplicates();
        TRY(session.api().setCurvePatterns(job.id, patterns).wait());
    }
    return session.api().curves(job.id, {}, attempt.isEmpty() ? 0 : number).wait();
}

} // namespace

void declareCurves(Command command)
{
    const QStringList& jobs = command.texts("JOB", "A job's id or name", false);
    const QString& project = command.project();
    const QString& logdir = command.text("--logdir FOLDER", "Read the files in this folder, instead of a job's");
    const QString& tag = command.text("--tag TEXT", "Show only the curves whose name contains this text");
    const QString& attempt = command.text("--attempt N", "Show the curves as they were at the end of this attempt");
    const QStringList& added = command.texts(
        "--add-pattern REGEX", "Keep a regular expression with the job, whose named groups become curves", false);
    const bool& clears = command.flag("--clear-patterns", "Remove the job's patterns");
    const bool& csv = command.flag("--csv", "Print every point as run,tag,step,wall_time,value");
    const bool& json = command.json();
    command.runs([&](Session& session) -> Result<int> {
        if (jobs.size() + (logdir.isEmpty() ? 0 : 1) != 1
            || (jobs.isEmpty() && (clears || !added.isEmpty() || !attempt.isEmpty())))
            return Error{ErrorCode::Invalid,
                         Tr::tr("Name one job, or a folder with --logdir. Patterns and attempts belong to a job.")};
        if (jobs.isEmpty() && !QFileInfo(logdir).isDir())
            return Error::at({{"--logdir", Tr::tr("%1 is not a folder.").arg(inQuotes(logdir))}});
        CurveSet set = TRY(jobs.isEmpty() ? curvesInFolder(logdir)
                                          : curvesOfJob(session, jobs.first(), project, added, clears, attempt));
        QStringList tags;
        for (const Curve& curve : std::as_const(set.curves))
            tags << curve.tag;
        tags.removeDuplicates();
        set.curves.removeIf([&tag](const Curve& curve) { return !curve.tag.contains(tag, Qt::CaseInsensitive); });
        if (set.curves.isEmpty() && !tags.isEmpty())
            return Error::at(
                {{"--tag",
                  Tr::tr("No tag has %1 in it. There are: %2").arg(inQuotes(tag), tags.mid(0, 30).join(", "))}});
        for (const QString& warning : std::as_const(set.warnings))
            printWarning(warning);
        const auto print = [](const QByteArray& piece) { return printBytes(piece); };
        if (csv || json)
            TRY(CurveWriter(set, csv ? CurveFormat::Csv : CurveFormat::Json).writeAll(print));
        else
            printCurveSummary(set);
        return 0;
    });
}

} // namespace ty::cli
