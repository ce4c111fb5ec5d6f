#include "models/results/events/EventWriter.h"

#include "models/results/events/Crc32c.h"

#include <QtEndian>
#include <protozero/pbf_writer.hpp>

// EventFile.cpp describes the format.
namespace ty {
namespace {

template <class T>
QByteArray littleEndian(T value)
{
    QByteArray bytes(sizeof value, Qt::Uninitialized);
    qToLittleEndian(value, bytes.data());
    return bytes;
}

} // namespace

QByteArray withChecksum(const QByteArray& bytes)
{
    return bytes + littleEndian(maskedCrc32c({bytes.constData(), static_cast<size_t>(bytes.size())}));
}

QByteArray recordOf(const QByteArray& event)
{
    return withChecksum(littleEndian<quint64>(event.size())) + withChecksum(event);
}

QByteArray versionRecord()
{
    std::string bytes;
    protozero::pbf_writer(bytes).add_string(3, "brain.Event:2");
    return recordOf(QByteArray::fromStdString(bytes));
}

QByteArray eventRecordsOf(const Curve& curve)
{
    const std::string tag = curve.tag.toStdString();
    QByteArray records;
    for (const CurvePoint& point : curve.points) {
        std::string bytes;
        {
            protozero::pbf_writer event(bytes);
            event.add_double(1, point.wallTime);
            event.add_int64(2, point.step);
            protozero::pbf_writer summary(event, 5);
            protozero::pbf_writer value(summary, 1);
            value.add_string(1, tag);
            value.add_float(2, static_cast<float>(point.value));
        }
        records += recordOf(QByteArray::fromStdString(bytes));
    }
    return records;
}

} // namespace ty
