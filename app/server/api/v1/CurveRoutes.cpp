#include "app/server/api/PieceStream.h"
#include "app/server/api/Route.h"
#include "models/document/FieldReader.h"
#include "models/results/CurveFormats.h"

namespace ty::server {
namespace {

CurveSet selected(CurveSet set, const QString& tag, qint64 points)
{
    set.curves.removeIf([&tag](const Curve& curve) { return !tag.isEmpty() && curve.tag != tag; });
    for (Curve& curve : set.curves)
        curve.points = thinned(curve.points, points);
    return set;
}

Result<> showCurves(RouteCall& call, const Job& job)
{
    const std::optional<CurveFormat> format = fromKey<CurveFormat>(call.word("format", {"json", "csv", "packed"}));
    const qint64 points = call.number("points", 0, 0);
    const int attempt = call.attempt(job);

    if (!call.text("since").isEmpty() && (points > 0 || format == CurveFormat::Csv))
        call.refuse("since", Tr::tr("An update has every point, and says where they go, which CSV cannot."));
    if (call.check())
        call.services.curves.read(
            job, {.curvesSince = call.text("since"), .attempt = attempt < job.current().number ? attempt : 0},
            &call.exchange,
            [points, tag = call.text("tag")](const JobCurves::Reading& reading) {
                return selected(reading.curves, tag, points);
            },
            [&exchange = call.exchange, format = format.value_or(CurveFormat::Json)](const CurveSet& set) {
                constexpr std::array types{"application/json", "text/csv; charset=utf-8", "application/octet-stream"};
                streamPieces(exchange, types.at(static_cast<size_t>(format)),
                             [writer = CurveWriter(set, format)]() mutable { return writer.next(); });
            });
    return call.check();
}

Result<> replacePatterns(RouteCall& call, const Job& job)
{
    const Result<DocumentNode> document = parseDocument(call.exchange.request().body);
    if (!document || document->kind != DocumentNode::Kind::List)
        return document ? Error{ErrorCode::Invalid, Tr::tr("Send a list of regular expressions.")} : document.error();
    QList<FieldError> faults;
    const QStringList patterns = FieldReader(*document, faults, "curvePatterns").texts();
    const Result<Job> changed = faults.isEmpty() ? call.services.curves.setPatterns(job, patterns) : Error::at(faults);
    if (!changed)
        return changed.error();
    call.respondWhenStored(http::Response::json(*changed));
    return {};
}

} // namespace

QList<Route> curveRoutes()
{
    return {{"GET",
             "/jobs/{id}/curves",
             Needs::SeeJob,
             {"format", "tag", "points", "since", "attempt"},
             withJob(showCurves)},
            {"PUT", "/jobs/{id}/curves/patterns", Needs::ControlJob, {}, withJob(replacePatterns)}};
}

} // namespace ty::server
