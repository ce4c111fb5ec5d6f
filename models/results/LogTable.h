#pragma once

#include "models/results/LineReading.h"

namespace ty {

/// Gathers the rows of a table of names and values, such as `| ep_rew_mean | 22.3 |`, into one reading.
class LogTable {
public:
    /// Returns whether the line is such a row.
    bool take(std::string_view line);
    /// What the rows since the last call say, if there were any.
    std::optional<LineReading> end();

private:
    std::vector<LineReading::Figure> m_figures;
    std::optional<long long> m_step;
    std::string m_section; ///< Such as `train/`.
};

} // namespace ty
