#include "models/readers/Store.h"

#include "models/readers/Records.h"

#include <protozero/pbf_writer.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

namespace ty::readers {
namespace {

enum StoreField { Source = 1, Path, Run, Title, Curve, FinalValue, Parameter, Provenance, Warning, ExitCode };
static_assert(sizeof(CurvePoint) == 24);

std::string headOf(const Findings& findings)
{
    std::string message;
    protozero::pbf_writer fields(message);
    fields.add_enum(Source, static_cast<int>(findings.source));
    fields.add_string(Path, findings.path);
    fields.add_string(Run, findings.run);
    return message;
}

void addEntry(std::string& message, StoreField field, const std::string& name, std::span<const std::byte> bytes)
{
    protozero::pbf_writer fields(message);
    protozero::pbf_writer entry(fields, field);
    entry.add_string(1, name);
    entry.add_bytes(2, reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

void takeEntry(Findings& findings, int field, std::string_view entry)
{
    const std::string name(fieldOf(entry, 1));
    const std::string_view bytes = fieldOf(entry, 2);
    if (field == Curve && bytes.size() >= sizeof(CurvePoint)) {
        std::vector<CurvePoint>& points = findings.curves[name];
        points.resize(bytes.size() / sizeof(CurvePoint));
        std::memcpy(static_cast<void*>(points.data()), bytes.data(), points.size() * sizeof(CurvePoint));
        std::erase_if(points, [](const CurvePoint& point) { return !std::isfinite(point.wallTime); });
    } else if (field == FinalValue && bytes.size() == sizeof(double)) {
        std::memcpy(&findings.finalValues[name], bytes.data(), sizeof(double));
    } else if (field == Parameter) {
        findings.addParameter(name, bytes);
    } else if (field == Provenance) {
        findings.provenance[name] = bytes;
    }
}

} // namespace

std::string storeRecordsOf(const Findings& findings)
{
    constexpr size_t fullRecord = 1 << 20;
    constexpr size_t mostPoints = fullRecord / sizeof(CurvePoint);
    std::string records;
    std::string message = headOf(findings);
    protozero::pbf_writer fields(message);
    if (!findings.title.empty())
        fields.add_string(Title, findings.title);
    if (!findings.warning.empty())
        fields.add_string(Warning, findings.warning);
    if (findings.exitCode)
        fields.add_int32(ExitCode, *findings.exitCode);

    const auto add = [&](StoreField field, const std::string& name, const auto& values) {
        if (message.size() >= fullRecord)
            records += recordOf(std::exchange(message, headOf(findings)));
        addEntry(message, field, name, std::as_bytes(std::span(values)));
    };
    for (const auto& [name, value] : findings.finalValues)
        add(FinalValue, name, std::array{value});
    for (const auto& [name, value] : findings.parameters)
        add(Parameter, name, value);
    for (const auto& [name, value] : findings.provenance)
        add(Provenance, name, value);
    for (const auto& [tag, points] : findings.curves) {
        // Each piece but the last fills its record, so no record has a tag twice.
        for (size_t at = 0; at < points.size(); at += mostPoints + 1)
            add(Curve, tag, std::span(points).subspan(at, std::min(mostPoints + 1, points.size() - at)));
    }
    return records + recordOf(message);
}

Findings findingsInRecord(std::string_view message)
{
    Findings findings;
    for (protozero::pbf_reader fields(message.data(), message.size()); fields.next();) {
        const auto field = static_cast<int>(fields.tag());
        const bool isNumber = fields.wire_type() == protozero::pbf_wire_type::varint;
        if (isNumber && field == Source)
            findings.source =
                static_cast<CurveSource>(std::clamp(fields.get_enum(), 0, static_cast<int>(CurveSource::VisualDl)));
        else if (isNumber && field == ExitCode)
            findings.exitCode = fields.get_int32();
        else if (fields.wire_type() != protozero::pbf_wire_type::length_delimited || field > Warning)
            fields.skip();
        else if (field == Path)
            findings.path = bytesOf(fields);
        else if (field == Run)
            findings.run = bytesOf(fields);
        else if (field == Title)
            findings.title = bytesOf(fields);
        else if (field == Warning)
            findings.warning = bytesOf(fields);
        else
            takeEntry(findings, field, bytesOf(fields));
    }
    return findings;
}

} // namespace ty::readers
