#include "models/results/LogTable.h"

#include "models/readers/Words.h"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

namespace ty {

bool LogTable::take(std::string_view line)
{
    constexpr size_t mostRows = 200;
    static const RE2 row(R"((?:\||│) +([\w/@.-]+) +(?:\||│) +(\S*) *(?:\||│))");
    std::string name;
    std::string text;
    if (!(line.starts_with('|') || line.starts_with("│"))
        || !RE2::FullMatch(re2::StringPiece(line.data(), line.size()), row, &name, &text))
        return false;
    name = readers::inLowerCase(name);
    const std::optional<double> value = readers::numberIn(text);
    if (name.ends_with('/'))
        m_section = name;
    else if (LineReading::namesStep(name))
        m_step = readers::asStep(value);
    else if (value && m_section != "time/" && m_figures.size() < mostRows)
        m_figures.push_back({m_section + name, *value});
    return true;
}

std::optional<LineReading> LogTable::end()
{
    if (m_figures.empty() && !m_step)
        return std::nullopt;
    LineReading reading{.figures = std::exchange(m_figures, {}), .step = std::exchange(m_step, std::nullopt)};
    m_section.clear();
    const auto kindOf = [](const LineReading::Figure& figure) { return meaningOf(figure.name).kind; };
    const bool takesAny = reading.step >= 0 && std::ranges::count(reading.figures, MetricKind::Certain, kindOf) > 0;
    std::erase_if(reading.figures, [&](const LineReading::Figure& figure) {
        return takesAny ? kindOf(figure) == MetricKind::Setting : kindOf(figure) != MetricKind::Certain;
    });
    if (!takesAny)
        reading.step.reset();
    return reading;
}

} // namespace ty
