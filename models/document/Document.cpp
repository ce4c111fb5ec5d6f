#include "models/document/Document.h"

#include <QRegularExpression>

namespace ty {
namespace {

std::optional<int> lineOf(const DocumentNode& node, QString path)
{
    if (path.startsWith('.'))
        path.remove(0, 1);
    for (size_t i = 0; i < node.children.size() && !path.isEmpty(); ++i) {
        const DocumentNode& child = node.children[i];
        static const QRegularExpression stepEnd(R"([.\[]|$)");
        const bool isList = node.kind == DocumentNode::Kind::List;
        QString step;
        if (isList)
            step = QString("[%1]").arg(i);
        else if (path == child.key)
            step = path;
        else
            step = path.left(path.indexOf(stepEnd));
        if (isList ? path.startsWith(step) : sameKey(step, child.key))
            return lineOf(child, path.mid(step.size())).value_or(child.line);
    }
    return std::nullopt;
}

} // namespace

void DocumentNode::add(const QString& childKey, DocumentNode child)
{
    child.key = childKey;
    children.push_back(std::move(child));
}

void DocumentNode::addText(const QString& childKey, const QString& value)
{
    if (!value.isEmpty())
        add(childKey, of(value));
}

DocumentNode DocumentNode::value(const QString& childKey) const
{
    const auto found =
        std::ranges::find_if(children, [&](const DocumentNode& child) { return sameKey(child.key, childKey); });
    return found == children.end() ? DocumentNode() : *found;
}

DocumentNode DocumentNode::take(const QString& childKey)
{
    DocumentNode child = value(childKey);
    set(childKey, {});
    return child;
}

void DocumentNode::set(const QString& childKey, DocumentNode child)
{
    const auto found =
        std::ranges::find_if(children, [&](const DocumentNode& other) { return sameKey(other.key, childKey); });
    child.key = childKey;
    if (found != children.end() && child.isNull())
        children.erase(found);
    else if (found != children.end())
        *found = std::move(child);
    else if (!child.isNull())
        children.push_back(std::move(child));
}

bool sameKey(const QString& a, const QString& b)
{
    const auto bare = [](const QString& key) { return key.trimmed().toLower().remove('-').remove('_'); };
    return a == b || bare(a) == bare(b);
}

Error withLines(Error error, const DocumentNode& document)
{
    if (error.fields.isEmpty())
        return error;
    for (FieldError& field : error.fields)
        field.line = lineOf(document, field.field);
    return Error::at(error.fields, error.code);
}

} // namespace ty
