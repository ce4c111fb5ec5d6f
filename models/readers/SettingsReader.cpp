#include "models/readers/Reader.h"
#include "models/readers/Words.h"

#include <yaml-cpp/yaml.h>

namespace ty::readers {
namespace {

class SettingsReader : public Reader {
public:
    Writing writing() const override { return Writing::Rewritten; }

    bool read(const OpenFile& file, FindingsOfFile& findings) override
    {
        constexpr std::int64_t largest = 1 << 20;
        m_findings = &findings.of(CurveSource::None, findings.folder());
        try {
            if (const YAML::Node settings = YAML::Load(file.read(0, largest)); settings.IsMap())
                addLeaves(settings, {}, 0);
        } catch (const YAML::Exception&) { // It is half written, and will be read again.
            m_findings->parameters.clear();
        }
        if (fileNameOf(folderOf(findings.path())) == ".hydra")
            resolveReferences();
        return false;
    }

private:
    /// YAML's aliases let a small file stand for an endless one.
    bool isSpent(int depth) { return depth > 8 || ++m_nodes > 50'000; }

    std::string textOf(const YAML::Node& node, int depth)
    {
        if (node.IsScalar())
            return node.Scalar().substr(0, 1000);
        if (node.IsNull())
            return "null";
        std::string text;
        for (auto entry = node.begin(); entry != node.end() && !isSpent(depth); ++entry) {
            text += text.empty() ? "" : ", ";
            if (node.IsMap())
                text += entry->first.Scalar() + ": " + textOf(entry->second, depth + 1);
            else
                text += textOf(*entry, depth + 1);
        }
        return node.IsMap() ? '{' + text + '}' : '[' + text + ']';
    }

    void addLeaves(const YAML::Node& map, const std::string& prefix, int depth)
    {
        for (auto entry = map.begin(); entry != map.end() && !isSpent(depth); ++entry) {
            const std::string name = prefix + entry->first.Scalar();
            if (entry->second.IsMap())
                addLeaves(entry->second, name + '.', depth + 1);
            else
                m_findings->addParameter(name, textOf(entry->second, depth));
        }
    }

    /// Hydra saves `${model.lr}` as it stands. What its resolvers compute, such as `${now:%H}`, stays so.
    void resolveReferences()
    {
        for (auto& [name, value] : m_findings->parameters) {
            int replaced = 0;
            for (size_t at = value.find("${"); at != std::string::npos && replaced < 20; at = value.find("${", at)) {
                const size_t end = value.find('}', at);
                const auto target = m_findings->parameters.find(fullName(value.substr(at + 2, end - at - 2), name));
                if (end == std::string::npos || target == m_findings->parameters.end() || value.size() > 1000) {
                    ++at;
                    continue;
                }
                value.replace(at, end + 1 - at, std::string(target->second));
                ++replaced;
            }
        }
    }

    /// `${.lr}` is a sibling of the parameter that has it, and each further dot goes one level up.
    static std::string fullName(const std::string& reference, std::string place)
    {
        const size_t dots = std::min(reference.size(), reference.find_first_not_of('.'));
        if (dots == 0)
            return reference;
        for (size_t level = 0; level < dots; ++level)
            place.resize(place.rfind('.') == std::string::npos ? 0 : place.rfind('.'));
        return place + reference.substr(place.empty() ? dots : dots - 1);
    }

    Findings* m_findings = nullptr;
    int m_nodes = 0;
};

} // namespace

std::unique_ptr<Reader> makeSettingsReader()
{
    return std::make_unique<SettingsReader>();
}

} // namespace ty::readers
