#include "tests/support/EventRecords.h"

#include "models/readers/Records.h"

#include <protozero/pbf_writer.hpp>

namespace ty::test {
namespace {

template <class T>
QByteArray rawBytes(T value)
{
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

} // namespace

QByteArray recordOf(const QByteArray& message)
{
    return QByteArray::fromStdString(readers::recordOf(message.toStdString()));
}

QByteArray recordHead(quint64 length)
{
    return QByteArray::fromStdString(readers::withChecksum({reinterpret_cast<const char*>(&length), sizeof length}));
}

QByteArray scalarRecord(const QByteArray& tag, qint64 step, float value, Encoding encoding)
{
    std::string bytes;
    {
        protozero::pbf_writer event(bytes);
        event.add_double(1, 1.7e9 + static_cast<double>(step));
        event.add_int64(2, step);
        protozero::pbf_writer summary(event, 5);
        protozero::pbf_writer entry(summary, 1);
        entry.add_string(1, tag.toStdString());
        if (encoding == Encoding::Simple) {
            entry.add_float(2, value);
        } else {
            protozero::pbf_writer tensor(entry, 8);
            tensor.add_enum(1, 1);
            tensor.add_bytes(4, rawBytes(value).toStdString());
        }
        if (encoding == Encoding::Tensor) {
            protozero::pbf_writer metadata(entry, 9);
            protozero::pbf_writer(metadata, 1).add_string(1, "scalars");
        }
    }
    return recordOf(QByteArray::fromStdString(bytes));
}

} // namespace ty::test
