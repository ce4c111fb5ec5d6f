#include "models/readers/Json.h"

namespace ty::readers {
namespace {

void addLeaves(const nlohmann::json& value, const std::string& name,
               std::vector<std::pair<std::string, std::string>>& leaves)
{
    if (value.is_string()) {
        leaves.emplace_back(name, value.get_ref<const std::string&>());
    } else if (!value.is_object()) {
        leaves.emplace_back(name, value.dump());
    } else if (!value.contains("_type")) { // With that, it is one of W&B's pictures or tables.
        for (const auto& [key, inner] : value.items())
            addLeaves(inner, name.empty() ? key : std::string(name).append(".").append(key), leaves);
    }
}

} // namespace

nlohmann::json parseJson(std::string_view text)
{
    constexpr int deepest = 64;
    std::string strict;
    strict.reserve(text.size());
    int depth = 0;
    bool isInText = false;
    for (size_t at = 0; at < text.size() && depth <= deepest; ++at) {
        const char c = text[at];
        if (isInText && c == '\\') {
            strict += text.substr(at++, 2);
            continue;
        }
        isInText ^= c == '"';
        if (!isInText && (c == 'N' || c == 'I' || text.substr(at, 2) == "-I")) {
            const std::string_view word = text.substr(at, text.find_first_of(",]} \r\n", at) - at);
            strict.append("\"").append(word).append("\"");
            at += word.size() - 1;
            continue;
        }
        if (!isInText && (c == '{' || c == '['))
            ++depth;
        if (!isInText && (c == '}' || c == ']'))
            --depth;
        strict += c;
    }
    return nlohmann::json::parse(strict, nullptr, false);
}

std::vector<std::pair<std::string, std::string>> leavesOf(const nlohmann::json& value, const std::string& name)
{
    std::vector<std::pair<std::string, std::string>> leaves;
    if (!value.is_discarded())
        addLeaves(value, name, leaves);
    return leaves;
}

} // namespace ty::readers
