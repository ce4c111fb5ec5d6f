#pragma once

#include "models/readers/Findings.h"

#include <nlohmann/json.hpp>

namespace ty::readers {

/// As Python writes it: `NaN` and `Infinity` become texts. What is no JSON gives a discarded value.
nlohmann::json parseJson(std::string_view text);
/// The leaves of an object under names such as `model.depth`. A text has no quotes, and a list stays JSON.
std::vector<std::pair<std::string, std::string>> leavesOf(const nlohmann::json& value, const std::string& name = {});

} // namespace ty::readers
