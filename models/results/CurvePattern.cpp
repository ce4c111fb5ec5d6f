#include "models/results/CurvePattern.h"

#include "models/core/Text.h"
#include "models/readers/Words.h"

#include <QRegularExpression>
#include <re2/re2.h>

#include <cmath>

namespace ty {

Result<CurvePattern> CurvePattern::parse(const QString& expression)
{
    static const QRegularExpression otherSpelling(R"((?<!\\)\(\?<(?=\w))");
    CurvePattern pattern;
    pattern.m_expression =
        std::make_shared<RE2>(QString(expression).replace(otherSpelling, "(?P<").toStdString(), RE2::Quiet);
    if (!pattern.m_expression->ok())
        return Error{ErrorCode::Invalid,
                     Tr::tr("This is not a regular expression: %1.").arg(fromUtf8(pattern.m_expression->error()))};
    if (std::ranges::all_of(pattern.m_expression->NamedCapturingGroups(),
                            [](const auto& group) { return group.first == "step" || group.first == "epoch"; }))
        return Error{ErrorCode::Invalid, Tr::tr("Name the number to draw, as in: energy (?P<energy>\\S+)")};
    return pattern;
}

std::optional<LineReading> CurvePattern::read(std::string_view line) const
{
    const re2::StringPiece text(line.data(), line.size());
    if (!RE2::PartialMatch(text, *m_expression))
        return std::nullopt;
    std::vector<re2::StringPiece> groups(m_expression->NumberOfCapturingGroups() + 1);
    m_expression->Match(text, 0, text.size(), RE2::UNANCHORED, groups.data(), static_cast<int>(groups.size()));
    LineReading reading;
    for (const auto& [name, index] : m_expression->NamedCapturingGroups()) {
        std::string_view digits(groups[index].data(), groups[index].size());
        const std::optional<double> value = takeNumber(digits);
        if (!value
            || (digits.size() > 1 && digits[0] == ',' && std::isdigit(static_cast<unsigned char>(digits[1])) != 0))
            continue;
        if (name != "step" && name != "epoch")
            reading.figures.push_back({name, *value});
        else if (*value >= 0 && *value < 1e15) {
            if (name == "step")
                reading.step = std::llround(*value);
            else
                reading.epoch = value;
        }
    }
    return reading;
}

} // namespace ty
