#include "models/results/events/EventFile.h"

#include "models/core/Text.h"
#include "models/core/Units.h"
#include "models/results/events/Crc32c.h"

#include <QScopeGuard>
#include <QtEndian>
#include <protozero/pbf_reader.hpp>

#include <cmath>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

// A record is a 64-bit length, the length's checksum, an Event message, and the message's checksum. The field numbers
// are those of TensorFlow's event.proto, summary.proto and tensor.proto.
namespace ty {
namespace {

using protozero::pbf_reader;
using protozero::pbf_wire_type;
using protozero::tag_and_type;

constexpr qint64 recordHead = 12;
constexpr qint64 recordFrame = recordHead + 4;
/// A larger one is a graph or a video, and is passed over unread.
constexpr qint64 largestRecord = 16 * MiB;

constexpr std::uint32_t nested(int field)
{
    return tag_and_type(field, pbf_wire_type::length_delimited);
}

std::string_view bytesOf(pbf_reader& message)
{
    const protozero::data_view view = message.get_view();
    return {view.data(), view.size()};
}

bool describesScalars(pbf_reader metadata)
{
    bool isScalar = false;
    while (metadata.next()) {
        if (metadata.tag_and_type() == nested(1)) {
            for (pbf_reader plugin = metadata.get_message(); plugin.next(1, pbf_wire_type::length_delimited);)
                isScalar |= bytesOf(plugin) == "scalars";
        } else {
            metadata.skip();
        }
    }
    return isScalar;
}

std::optional<double> onlyNumberIn(pbf_reader tensor)
{
    constexpr int floatType = 1;
    constexpr int doubleType = 2;
    int type = 0;
    std::string_view content;
    std::optional<double> single;
    while (tensor.next()) {
        switch (tensor.tag_and_type()) {
        case tag_and_type(1, pbf_wire_type::varint):
            type = tensor.get_enum();
            break;
        case nested(4): // The raw bytes, or a packed list of floats or of doubles, which are the same.
        case nested(5):
        case nested(6):
            content = bytesOf(tensor);
            break;
        case tag_and_type(5, pbf_wire_type::fixed32):
            single = tensor.get_float();
            break;
        case tag_and_type(6, pbf_wire_type::fixed64):
            single = tensor.get_double();
            break;
        default:
            tensor.skip();
        }
    }
    if (type == floatType && content.size() == sizeof(float))
        return qFromLittleEndian<float>(content.data());
    if (type == doubleType && content.size() == sizeof(double))
        return qFromLittleEndian<double>(content.data());
    return single;
}

std::string_view readAt(int fd, qint64 offset, qint64 length, std::string& buffer)
{
    buffer.resize(std::max<size_t>(buffer.size(), length));
    return {buffer.data(), static_cast<size_t>(std::max<ssize_t>(0, ::pread(fd, buffer.data(), length, offset)))};
}

} // namespace

void EventFile::update(const std::atomic_bool& cancelled)
{
    // Never through a link, and never waiting for a pipe: a job can put anything here.
    constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    const int fd = m_open ? m_open(m_path, flags) : ::open(m_path.toUtf8(), flags);
    const auto close = qScopeGuard([fd] { ::close(fd); });
    struct stat status = {};
    if (::fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        *this = EventFile(m_path, m_open);
        return;
    }
    std::string buffer;
    const std::string head(readAt(fd, 0, 32, buffer));
    if (status.st_size < m_offset || !head.starts_with(m_head))
        *this = EventFile(m_path, m_open);
    m_head = head;

    for (qint64 needed = 0;
         !m_isAbandoned && !cancelled && status.st_size - m_offset >= std::max(needed, recordFrame);) {
        const qint64 wanted = std::min(status.st_size - m_offset, std::max(needed, 256 * KiB));
        const std::string_view bytes = readAt(fd, m_offset, wanted, buffer);
        if (std::ssize(bytes) < wanted)
            return;
        needed = takeRecords(bytes, status.st_size);
    }
}

qint64 EventFile::takeRecords(std::string_view bytes, qint64 fileSize)
{
    while (std::ssize(bytes) >= recordHead) {
        const auto length = qFromLittleEndian<quint64>(bytes.data());
        if (maskedCrc32c(bytes.substr(0, 8)) != qFromLittleEndian<quint32>(bytes.data() + 8) || length >> 48 != 0) {
            m_isAbandoned = true;
            m_warning = Tr::tr("%1 is damaged at byte %2, so the rest of it is left out.")
                            .arg(m_path, QString::number(m_offset));
            return 0;
        }
        const qint64 size = static_cast<qint64>(length) + recordFrame;
        if (size > std::ssize(bytes) && (size <= largestRecord || size > fileSize - m_offset))
            return size;
        if (size > std::ssize(bytes)) {
            m_offset += size;
            return 0;
        }
        const std::string_view event = bytes.substr(recordHead, length);
        bool isSound = maskedCrc32c(event) == qFromLittleEndian<quint32>(bytes.data() + recordHead + length);
        try {
            if (isSound)
                takeEvent(event);
        } catch (const protozero::exception&) {
            isSound = false;
        }
        if (!isSound && m_warning.isEmpty())
            m_warning =
                Tr::tr("%1 has a damaged record at byte %2, which is left out.").arg(m_path, QString::number(m_offset));
        m_offset += size;
        bytes.remove_prefix(size);
    }
    return 0;
}

void EventFile::takeEvent(std::string_view event)
{
    CurvePoint point;
    std::string_view summary;
    for (pbf_reader fields(event.data(), event.size()); fields.next();) {
        if (fields.tag_and_type() == tag_and_type(1, pbf_wire_type::fixed64))
            point.wallTime = fields.get_double();
        else if (fields.tag_and_type() == tag_and_type(2, pbf_wire_type::varint))
            point.step = fields.get_int64();
        else if (fields.tag_and_type() == nested(5))
            summary = bytesOf(fields);
        else
            fields.skip();
    }
    for (pbf_reader values(summary.data(), summary.size());
         std::isfinite(point.wallTime) && values.next(1, pbf_wire_type::length_delimited);)
        takeValue(bytesOf(values), point);
}

void EventFile::takeValue(std::string_view value, CurvePoint point)
{
    std::string_view name;
    std::optional<double> simple;
    std::optional<double> tensor;
    bool isScalar = false;
    for (pbf_reader fields(value.data(), value.size()); fields.next();) {
        if (fields.tag_and_type() == nested(1))
            name = bytesOf(fields);
        else if (fields.tag_and_type() == tag_and_type(2, pbf_wire_type::fixed32))
            simple = fields.get_float();
        else if (fields.tag_and_type() == nested(8))
            tensor = onlyNumberIn(fields.get_message());
        else if (fields.tag_and_type() == nested(9))
            isScalar = describesScalars(fields.get_message());
        else
            fields.skip();
    }
    auto tag = m_tags.find(name);
    if (tag == m_tags.end() && (simple || isScalar))
        tag = m_tags.emplace(name, &m_segments.emplace_back(Segment{fromUtf8(name)})).first;
    if (tag == m_tags.end() || (!simple && !tensor))
        return;
    point.value = simple ? *simple : *tensor;
    tag->second->add(point);
}

} // namespace ty
