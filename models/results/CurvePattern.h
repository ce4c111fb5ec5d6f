#pragma once

#include "models/core/Result.h"
#include "models/results/LineReading.h"

#include <memory>

namespace re2 {
class RE2;
}

namespace ty {

/// A user's expression for the lines of a log. Each named group is a curve, except `step` and `epoch`.
class CurvePattern {
public:
    static Result<CurvePattern> parse(const QString& expression);
    std::optional<LineReading> read(std::string_view line) const;

private:
    std::shared_ptr<const re2::RE2> m_expression;
};

} // namespace ty
