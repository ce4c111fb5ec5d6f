#include "app/server/api/PieceStream.h"
#include "app/server/api/Route.h"
#include "app/server/curves/CurveService.h"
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

Handled showCurves(RouteCall& call, const Job& job, CurveService& curveService)
{
    const CurveFormat format =
        fromKey<CurveFormat>(call.word("format", {"json", "csv", "packed"})).value_or(CurveFormat::Json);
    const qint64 points = call.number("points", 0, 0);
    const int attempt = call.attempt(job);

    if (!call.text("since").isEmpty() && (points > 0 || format == CurveFormat::Csv))
        call.refuse("since", Tr::tr("An update has every point, and says where they go, which CSV cannot."));
    CO_TRY(call.check());
    const JobCurves::Wanted wanted{.curvesSince = call.text("since"),
                                   .attempt = attempt < job.current().number ? attempt : 0};
    const auto select = [points, tag = call.text("tag")](const JobCurves::Reading& reading) {
        return selected(reading.curves, tag, points);
    };
    const CurveSet set = co_await curveService.read(job, wanted, select).on(call.owner());
    constexpr std::array types{"application/json", "text/csv; charset=utf-8", "application/octet-stream"};
    streamPieces(call.exchange, types.at(static_cast<size_t>(format)),
                 [writer = CurveWriter(set, format)]() mutable { return writer.next(); });
    co_return {};
}

Answer replacePatterns(RouteCall& call, const Job& job, CurveService& curveService)
{
    const DocumentNode document = TRY(parseDocument(call.body()));
    if (document.kind != DocumentNode::Kind::List)
        return Error{ErrorCode::Invalid, Tr::tr("Send a list of regular expressions.")};
    QList<FieldError> errors;
    const QStringList patterns = FieldReader(document, errors, "curvePatterns").texts();
    const Job changed = TRY(errors.isEmpty() ? curveService.setPatterns(job, patterns) : Error::at(errors));
    return http::Response::json(changed);
}

} // namespace

QList<Route> curveRoutes()
{
    return {{"GET", "/jobs/{id}/curves", Needs::SeeJob, {"format", "tag", "points", "since", "attempt"}, showCurves},
            {"PUT", "/jobs/{id}/curves/patterns", Needs::ControlJob, {}, replacePatterns}};
}

} // namespace ty::server
