#include "models/readers/Findings.h"

namespace ty::readers {

std::vector<CurvePoint>& Findings::curve(std::string_view tag)
{
    const auto known = curves.find(tag);
    return known != curves.end() ? known->second : curves[std::string(tag)];
}

void Findings::addParameter(const std::string& name, std::string_view value)
{
    constexpr size_t mostParameters = 2000;
    constexpr size_t longestText = 1000;
    if (parameters.size() < mostParameters && name.size() <= longestText)
        parameters[name] = value.substr(0, longestText);
}

bool Findings::isEmpty() const
{
    return title.empty() && curves.empty() && finalValues.empty() && parameters.empty() && provenance.empty()
           && warning.empty() && !exitCode;
}

Findings& FindingsOfFile::of(CurveSource source, std::string_view run)
{
    for (auto known = m_all.rbegin(); known != m_all.rend(); ++known) {
        if (known->run == run && known->source == source)
            return *known;
    }
    return m_all.emplace_back(Findings{source, m_path, std::string(run)});
}

} // namespace ty::readers
