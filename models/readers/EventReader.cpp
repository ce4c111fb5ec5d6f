#include "models/readers/Records.h"

#include <array>
#include <charconv>
#include <cmath>

// The field numbers are those of TensorFlow's event.proto, summary.proto and tensor.proto, and of plugin_data.proto in
// TensorBoard's hparams.
namespace ty::readers {
namespace {

using protozero::pbf_reader;
using protozero::pbf_wire_type;
using protozero::tag_and_type;

template <class Number>
double tensorValue(std::string_view content)
{
    Number number = 0;
    content.copy(reinterpret_cast<char*>(&number), sizeof number);
    return number;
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
        return tensorValue<float>(content);
    if (type == doubleType && content.size() == sizeof(double))
        return tensorValue<double>(content);
    return single;
}

/// Of a google.protobuf.Value.
std::string textOfHyperparameter(std::string_view value)
{
    for (pbf_reader fields(value.data(), value.size()); fields.next(); fields.skip()) {
        if (fields.tag_and_type() == nested(3))
            return fields.get_string();
        if (fields.tag_and_type() == tag_and_type(4, pbf_wire_type::varint))
            return fields.get_uint64() != 0 ? "true" : "false";
        if (fields.tag_and_type() == tag_and_type(2, pbf_wire_type::fixed64)) {
            std::array<char, 32> text{};
            return {text.data(),
                    std::to_chars(text.begin(), text.end(), fields.get_double(), std::chars_format::general, 15).ptr};
        }
    }
    return {};
}

class EventReader : public Reader {
public:
    bool read(const OpenFile& file, FindingsOfFile& findings) override
    {
        m_findings = &findings.of(CurveSource::EventFiles, findings.folder());
        for (auto& [tag, points] : m_scalars)
            points = nullptr;
        const bool hasMore = m_records.scan(file, [this](std::string_view event) { takeEvent(event); });
        m_findings->warning = m_records.takeWarning(findings.path());
        return hasMore;
    }

private:
    void takeEvent(std::string_view event)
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

    void takeValue(std::string_view value, CurvePoint point)
    {
        std::string_view name;
        std::optional<double> simple;
        std::optional<double> tensor;
        std::string_view plugin;
        for (pbf_reader fields(value.data(), value.size()); fields.next();) {
            if (fields.tag_and_type() == nested(1))
                name = bytesOf(fields);
            else if (fields.tag_and_type() == tag_and_type(2, pbf_wire_type::fixed32))
                simple = fields.get_float();
            else if (fields.tag_and_type() == nested(8))
                tensor = onlyNumberIn(fields.get_message());
            else if (fields.tag_and_type() == nested(9))
                plugin = fieldOf(bytesOf(fields), 1);
            else
                fields.skip();
        }
        const std::string_view pluginName = plugin.empty() ? plugin : fieldOf(plugin, 1);
        if (pluginName == "hparams")
            takeHyperparameters(fieldOf(fieldOf(plugin, 2), 3));

        auto tag = m_scalars.find(name);
        if (tag == m_scalars.end() && (simple || pluginName == "scalars"))
            tag = m_scalars.emplace(name, nullptr).first;
        if (tag == m_scalars.end() || (!simple && !tensor))
            return;
        point.value = simple ? *simple : *tensor;
        if (point.value == -1 && name == "hp_metric") // Lightning's placeholder.
            return;
        if (!tag->second)
            tag->second = &m_findings->curve(name);
        tag->second->push_back(point);
    }

    void takeHyperparameters(std::string_view sessionStart)
    {
        for (const std::string_view entry : fieldsOf(sessionStart, 1))
            m_findings->addParameter(std::string(fieldOf(entry, 1)), textOfHyperparameter(fieldOf(entry, 2)));
    }

    RecordScanner m_records;
    Findings* m_findings = nullptr;
    /// With each tag's place in the findings. A writer may say that a tensor is a scalar only with its first value.
    HashedByName<std::vector<CurvePoint>*> m_scalars;
};

} // namespace

std::unique_ptr<Reader> makeEventReader()
{
    return std::make_unique<EventReader>();
}

} // namespace ty::readers
