#include "app/server/api/translation/Field.h"

#include "models/core/Text.h"
#include "models/document/FieldReader.h"

#include <QJsonArray>
#include <QJsonObject>

#include <cmath>

namespace ty::server {
namespace {

constexpr qsizetype mostFieldErrors = 20;

QString nounFor(DocumentNode::Kind kind)
{
    return std::array{QString("null"),         Tr::tr("a string"), Tr::tr("a number"),
                      Tr::tr("true or false"), Tr::tr("an array"), Tr::tr("an object")}
        .at(static_cast<size_t>(kind));
}

bool saysNothing(const DocumentNode& node)
{
    if (node.kind == DocumentNode::Kind::Boolean)
        return node.text == "false";
    return node.text.isEmpty() && std::ranges::all_of(node.children, saysNothing);
}

QJsonValue jsonOf(const DocumentNode& node)
{
    if (node.kind == DocumentNode::Kind::Number)
        return node.text.toDouble();
    if (node.isScalar())
        return node.kind == DocumentNode::Kind::Text ? QJsonValue(node.text) : QJsonValue(node.text == "true");
    if (node.isNull())
        return {};
    if (node.kind == DocumentNode::Kind::List) {
        QJsonArray array;
        for (const DocumentNode& child : node.children)
            array.append(jsonOf(child));
        return array;
    }
    QVariantMap object; // A QJsonObject takes quadratic time to fill.
    for (const DocumentNode& child : node.children)
        object.insert(child.key, jsonOf(child));
    return QJsonObject::fromVariantMap(object);
}

} // namespace

bool Field::isGiven() const
{
    return m_node && !m_node->isNull() && (m_node->kind != DocumentNode::Kind::Text || !m_node->text.isEmpty());
}

void Field::refuse(const QString& message) const
{
    const auto coversThis = [this](const FieldError& error) { return (m_path + '.').startsWith(error.field + '.'); };
    if (m_reading->errors.size() < mostFieldErrors && std::ranges::none_of(m_reading->errors, coversThis))
        m_reading->errors << FieldError{m_path, message};
}

Field Field::required() const
{
    if (!isGiven())
        refuse(Tr::tr("This field is required."));
    return *this;
}

void Field::unsupported(const QString& advice) const
{
    if (m_node && !saysNothing(*m_node))
        refuse((Tr::tr("Trainyard does not support this, and the result would differ without it.") + ' ' + advice)
                   .trimmed());
}

bool Field::holds(DocumentNode::Kind kind) const
{
    if (isGiven() && m_node->kind != kind)
        refuse(Tr::tr("This must be %1, and not %2.").arg(nounFor(kind), nounFor(m_node->kind)));
    return isGiven() && m_node->kind == kind;
}

Field Field::operator[](const QString& key) const
{
    Field child(nullptr, m_path.isEmpty() ? key : m_path + '.' + key, *m_reading);
    if (!holds(DocumentNode::Kind::Map))
        return child;
    Reading::Object& object = m_reading->objects[m_node];
    object.path = m_path;
    object.asked << key;
    const auto found =
        std::ranges::find_if(m_node->children, [&key](const DocumentNode& node) { return sameKey(node.key, key); });
    child.m_node = found == m_node->children.end() ? nullptr : &*found;
    return child;
}

QList<Field> Field::items() const
{
    QList<Field> fields;
    for (size_t i = 0; holds(DocumentNode::Kind::List) && i < m_node->children.size(); ++i)
        fields.emplace_back(&m_node->children[i], m_path + QString("[%1]").arg(i), *m_reading);
    return fields;
}

QList<Field> Field::entries() const
{
    QList<Field> fields;
    if (holds(DocumentNode::Kind::Map))
        m_reading->objects[m_node].takesAnyKey = true;
    for (size_t i = 0; holds(DocumentNode::Kind::Map) && i < m_node->children.size(); ++i)
        fields.emplace_back(&m_node->children[i], m_path + '.' + m_node->children[i].key, *m_reading);
    return fields;
}

QString Field::text() const
{
    return holds(DocumentNode::Kind::Text) ? scalar() : QString();
}

QString Field::scalar() const
{
    if (!isGiven())
        return {};
    if (!m_node->isScalar())
        refuse(Tr::tr("This must be a single value, and not %1.").arg(nounFor(m_node->kind)));
    QList<FieldError> errors;
    QString value = FieldReader(*m_node, errors).text();
    if (!errors.isEmpty())
        refuse(errors.first().message);
    return value;
}

QString Field::choice(const QStringList& choices) const
{
    const QString typed = text();
    for (const QString& choice : choices) {
        if (sameKey(choice, typed))
            return choice;
    }
    if (!typed.isEmpty())
        refuse(Tr::tr("%1 is not supported. The choices are %2.").arg(inQuotes(typed), choices.join(", ")));
    return {};
}

std::optional<double> Field::number(double lowest, double highest) const
{
    if (!holds(DocumentNode::Kind::Number))
        return std::nullopt;
    const double value = m_node->text.toDouble();
    if (value >= lowest && value <= highest)
        return value;
    refuse(value < lowest ? Tr::tr("It must be %1 or more.").arg(lowest)
                          : Tr::tr("It must be %1 or less.").arg(highest, 0, 'g', 12));
    return std::nullopt;
}

std::optional<int> Field::whole(int lowest, int highest) const
{
    const std::optional<double> value = number(lowest, highest);
    if (value && *value != std::floor(*value))
        refuse(Tr::tr("%1 is not a whole number.").arg(m_node->text));
    return value ? std::optional(static_cast<int>(*value)) : std::nullopt;
}

std::optional<bool> Field::flag() const
{
    return holds(DocumentNode::Kind::Boolean) ? std::optional(m_node->text == "true") : std::nullopt;
}

QJsonValue Field::json() const
{
    return isGiven() ? jsonOf(*m_node) : QJsonValue(QJsonValue::Undefined);
}

Body::Body(const QByteArray& bytes)
{
    if (bytes.trimmed().isEmpty())
        return;
    const Result<DocumentNode> document = parseJson(bytes);
    if (!document)
        m_unreadable = document.error();
    else if (document->kind == DocumentNode::Kind::Map)
        m_document = *document;
    else if (!document->isNull())
        m_unreadable = Error{ErrorCode::Malformed, Tr::tr("The body must be a JSON object.")};
}

Result<> Body::check() const
{
    if (m_unreadable)
        return *m_unreadable;
    return m_reading.errors.isEmpty() ? checkUnreadKeys(true) : Error::at(m_reading.errors, ErrorCode::Malformed);
}

Result<> Body::checkUnreadKeys(bool onlyMistyped, const QStringList& describing) const
{
    QList<FieldError> errors;
    for (const auto& [node, object] : m_reading.objects) {
        QStringList missing = object.asked;
        missing.removeDuplicates();
        missing.removeIf([node](const QString& key) {
            return std::ranges::any_of(node->children,
                                       [&key](const DocumentNode& child) { return sameKey(child.key, key); });
        });
        for (const DocumentNode& child : node->children) {
            const auto isThis = [&child](const QString& key) { return sameKey(key, child.key); };
            const auto isMistyped = [typed = child.key.left(100).toLower()](const QString& key) {
                return editDistance(typed, key.toLower()) <= (key.size() > 5 ? 2 : 1);
            };
            if (object.takesAnyKey || child.isNull() || std::ranges::any_of(object.asked, isThis)
                || std::ranges::any_of(describing, isThis) || errors.size() == mostFieldErrors)
                continue;
            if (!onlyMistyped || std::ranges::any_of(missing, isMistyped))
                errors << FieldError{object.path.isEmpty() ? child.key : object.path + '.' + child.key,
                                     Tr::tr("This field is not known here, and would have no effect.")
                                         + suggestion(child.key, missing)};
        }
    }
    std::ranges::sort(errors, {}, &FieldError::field);
    return errors.isEmpty() ? Result<>() : Error::at(errors, ErrorCode::Malformed);
}

} // namespace ty::server
