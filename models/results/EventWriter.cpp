#include "models/results/EventWriter.h"

#include "models/readers/Records.h"
#include <protozero/pbf_writer.hpp>

// EventReader.cpp describes the format.
namespace ty {

QByteArray versionRecord()
{
    std::string bytes;
    protozero::pbf_writer(bytes).add_string(3, "brain.Event:2");
    return QByteArray::fromStdString(readers::recordOf(bytes));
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
        records += QByteArray::fromStdString(readers::recordOf(bytes));
    }
    return records;
}

} // namespace ty
