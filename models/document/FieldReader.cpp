#include "models/document/FieldReader.h"

#include "models/core/Limits.h"

namespace ty {
namespace {

constexpr qsizetype mostErrors = 50;

} // namespace

void FieldReader::refuse(const QString& message) const
{
    if (m_errors.size() < mostErrors)
        m_errors << FieldError{m_path, message, m_node.line > 0 ? std::optional(m_node.line) : std::nullopt};
}

QString FieldReader::text() const
{
    if (!m_node.isScalar() && !m_node.isNull())
        refuse(Tr::tr("This must be a single value. If the brackets belong to the text, put it in quotation marks."));
    else if (m_node.text.contains(QChar(0)))
        refuse(Tr::tr("A program cannot be given a NUL character."));
    else if (m_node.text.toUtf8().size() > limits::argumentBytes - KiB)
        refuse(Tr::tr("This is over the limit of %1 for one value.").arg(formatSize(limits::argumentBytes - KiB)));
    return m_node.text;
}

QStringList FieldReader::texts() const
{
    QStringList values;
    for (const FieldReader& item : children()) {
        if (item.node().isNull())
            item.refuse(Tr::tr("This item has no value. Put “null” or “~” in quotation marks to pass it as text."));
        values << item.text();
    }
    return values;
}

QStringList FieldReader::words() const
{
    QStringList values = m_node.kind == DocumentNode::Kind::List ? texts() : text().split(',');
    for (QString& value : values)
        value = value.trimmed();
    values.removeAll(QString());
    return values;
}

std::vector<FieldReader> FieldReader::children() const
{
    std::vector<FieldReader> readers;
    for (const DocumentNode& node : m_node.children) {
        if (m_node.kind == DocumentNode::Kind::Map)
            readers.push_back(child(node, node.key));
        else
            readers.emplace_back(node, m_errors, m_path + QString("[%1]").arg(readers.size()));
    }
    return readers;
}

bool FieldReader::expectMap(const QString& example) const
{
    if (m_node.kind != DocumentNode::Kind::Map)
        refuse(Tr::tr("This must be keys with values, such as %1.").arg(inQuotes(example)));
    return m_node.kind == DocumentNode::Kind::Map;
}

std::vector<std::pair<QString, FieldReader>> FieldReader::entries(const QStringList& known) const
{
    std::vector<std::pair<QString, FieldReader>> found;
    QStringList seen;
    for (const DocumentNode& node : m_node.children) {
        if (m_errors.size() >= mostErrors)
            break;
        const auto isThis = [&node](const QString& key) { return sameKey(key, node.key); };
        const FieldReader typed = child(node, node.key);
        if (const auto key = std::ranges::find_if(known, isThis); key != known.end()) {
            if (seen.contains(*key))
                typed.refuse(Tr::tr("The key %1 appears twice.").arg(inQuotes(*key)));
            else if (!node.isNull())
                found.emplace_back(*key, child(node, *key));
            seen << *key;

        } else if (node.key.startsWith(QChar::Nbsp) || node.key.startsWith('\t')) {
            typed.refuse(Tr::tr("This line is indented with a tab or no-break spaces. YAML needs plain spaces."));
        } else {
            typed.refuse(Tr::tr("This key is unknown.") + suggestion(node.key, known));
        }
    }
    return found;
}

FieldReader FieldReader::child(const DocumentNode& node, const QString& key) const
{
    return {node, m_errors, m_path.isEmpty() ? key : m_path + '.' + key};
}

} // namespace ty
