#include "models/wire/DocumentText.h"

#include "models/domain/spec/JobFields.h"
#include "models/wire/Wire.h"

#include <QRegularExpression>
#include <yaml-cpp/yaml.h>

namespace ty {
namespace {

void emitText(YAML::Emitter& out, const QString& text)
{
    // yaml-cpp leaves these plain, and would read them back as something else.
    static const QRegularExpression risky(R"([\p{C}\p{Zl}\p{Zp}\x{a0}]|^\s|\s$|^(<<|---|\.\.\.|\?))");
    if (text.contains(risky))
        out << YAML::DoubleQuoted;
    out << text.toStdString();
}

void emitNode(YAML::Emitter& out, const DocumentNode& node)
{
    if (node.isNull()) {
        out << YAML::Null;
    } else if (node.isScalar()) {
        emitText(out, node.text);
    } else {
        const bool isMap = node.kind == DocumentNode::Kind::Map;
        if (node.children.empty())
            out << YAML::Flow;
        out << (isMap ? YAML::BeginMap : YAML::BeginSeq);
        for (const DocumentNode& child : node.children) {
            if (isMap)
                emitText(out, child.key);
            emitNode(out, child);
        }
        out << (isMap ? YAML::EndMap : YAML::EndSeq);
    }
}

} // namespace

QByteArray toYaml(const DocumentNode& document)
{
    YAML::Emitter out;
    emitNode(out, document);
    return QByteArray(out.c_str(), static_cast<qsizetype>(out.size())) + '\n';
}

QByteArray jobFileText(const JobSpec& spec, bool asJson)
{
    return asJson ? toJson(spec, JsonLayout::Indented) + '\n' : toYaml(writeJobSpec(spec));
}

} // namespace ty
