#include "app/server/viewers/EventFolder.h"

#include "models/core/Background.h"
#include "models/results/EventWriter.h"

#include <fcntl.h>

namespace ty::server {
namespace {

void copyWhatIsNew(const EventFolder::Place& place, const QString& from, const QString& to)
{
    const sys::File source = place.writer.openRegular(from.toStdString());
    const sys::File copy = place.reader.openRegular(to.toStdString(), O_WRONLY | O_CREAT | O_APPEND);
    for (const qint64 size = source.size(); copy.size() < size;) {
        if (sys::writeAll(copy.fd(), source.readAt(copy.size(), MiB)) == 0)
            return;
    }
}

void fillFolder(const EventFolder::Place& place, const JobCurves::Reading& reading)
{
    for (const auto& [file, run] : reading.runs.asKeyValueRange()) {
        const QString entry = place.path + '/' + run + '/' + file.section('/', -1);
        place.reader.makeFolders(place.path + '/' + run);
        if (&place.reader == &place.writer)
            place.reader.link(entry, file);
        else
            copyWhatIsNew(place, file, entry);
    }

    const QString printed = place.path + "/printed/events.out.tfevents.log";
    QList<Curve> others = reading.curves.curves;
    others.removeIf([](const Curve& curve) { return curve.source == CurveSource::EventFiles; });
    if (others.isEmpty()) {
        place.reader.remove(printed);
        return;
    }
    place.reader.makeFolders(place.path + "/printed");
    const sys::File file = place.reader.openRegular(printed.toStdString(), O_WRONLY | O_CREAT | O_APPEND);
    QByteArray records = file.size() == 0 ? versionRecord() : QByteArray();
    for (const Curve& curve : std::as_const(others))
        records += eventRecordsOf(curve);
    sys::writeAll(file.fd(), records.toStdString());
}

} // namespace

EventFolder::EventFolder(CurveService& curves, const JobRepository& repository, const Job& job, Place place,
                         QObject* parent)
    : QObject(parent), m_curves(curves), m_job(job), m_place(std::move(place))
{
    connect(&repository, &JobRepository::changed, this, [this](const Job& changed) {
        if (changed.id == m_job.id && std::exchange(m_job, changed).progress != changed.progress)
            m_wakeup.request();
    });
    connect(&curves, &CurveService::eventFilesChanged, this, [this](const QString& id) {
        if (id == m_job.id)
            m_wakeup.request();
    });
    connect(&repository, &JobRepository::removed, this, [this](const QString& id) {
        if (id != m_job.id)
            return;
        onWorkerThread([place = m_place] { place.reader.remove(place.path); });
        deleteLater();
    });
    spawn(keepFilled());
}

Async<> EventFolder::keepFilled()
{
    const auto fill = [place = m_place](const JobCurves::Reading& reading) {
        if (place.reader.statusOf(place.viewerFolder.toStdString()).st_mode != 0) // Or the viewer has been stopped.
            fillFolder(place, reading);
        return reading.curves.cursor;
    };
    for (QString cursor;;) {
        cursor = co_await m_curves.read(m_job, {.curvesSince = cursor}, fill).on(this);
        co_await m_wakeup.next().on(this);
    }
}

} // namespace ty::server
