#include "models/readers/Records.h"

#include <cstring>

// A record is a 64-bit length and a message. The field numbers are those of VisualDL's record.proto.
namespace ty::readers {
namespace {

class VisualDlReader : public Reader {
public:
    bool read(const OpenFile& file, FindingsOfFile& findings) override
    {
        Findings& found = findings.of(CurveSource::VisualDl, findings.folder());
        const std::int64_t start = m_offset;
        std::string_view rest = file.read(m_offset, portion, m_buffer);
        while (rest.size() >= sizeof(std::uint64_t)) {
            std::uint64_t length = 0;
            std::memcpy(&length, rest.data(), sizeof length);
            rest.remove_prefix(sizeof length);
            if (length > static_cast<std::uint64_t>(file.size - m_offset) - sizeof length)
                return false;
            const bool isPicture = length > portion / 2; // Or anything else that is no scalar.
            if (length > rest.size() && !isPicture)
                return m_offset > start;
            m_offset += static_cast<std::int64_t>(sizeof length + length);
            if (isPicture)
                return true;
            takeRecord(rest.substr(0, length), found);
            rest.remove_prefix(length);
        }
        return m_offset > start && m_offset < file.size;
    }

private:
    static void takeRecord(std::string_view record, Findings& found)
    {
        try {
            for (const std::string_view value : fieldsOf(record, 1))
                takeScalar(value, found);
        } catch (const protozero::exception&) {
            found.warning = "A damaged record of VisualDL was skipped in " + found.path + '.';
        }
    }

    static void takeScalar(std::string_view value, Findings& found)
    {
        using protozero::pbf_wire_type;
        CurvePoint point;
        std::string_view tag;
        bool isScalar = false;
        for (protozero::pbf_reader fields(value.data(), value.size()); fields.next();) {
            if (fields.tag_and_type() == protozero::tag_and_type(1, pbf_wire_type::varint)) {
                point.step = fields.get_int64();
            } else if (fields.tag_and_type() == nested(2)) {
                tag = bytesOf(fields);
            } else if (fields.tag_and_type() == protozero::tag_and_type(3, pbf_wire_type::varint)) {
                point.wallTime = static_cast<double>(fields.get_int64()) / 1000;
            } else if (fields.tag_and_type() == protozero::tag_and_type(4, pbf_wire_type::fixed32)) {
                point.value = fields.get_float();
                isScalar = true;
            } else {
                fields.skip();
            }
        }
        if (isScalar && !tag.empty())
            found.curve(tag).push_back(point);
    }

    std::int64_t m_offset = 0;
    std::string m_buffer;
};

} // namespace

std::unique_ptr<Reader> makeVisualDlReader()
{
    return std::make_unique<VisualDlReader>();
}

} // namespace ty::readers
