#pragma once

#include "models/core/Text.h"
#include "models/document/Document.h"

namespace ty {

/// A place in a document. It reads the value there as a type, and collects what is wrong under the place's path.
class FieldReader {
public:
    FieldReader(const DocumentNode& node, QList<FieldError>& errors, QString path = {})
        : m_node(node), m_errors(errors), m_path(std::move(path))
    {
    }

    const DocumentNode& node() const { return m_node; }
    void refuse(const QString& message) const;

    QString text() const;
    QStringList texts() const;
    /// The items of a list, or the parts of a text between its commas.
    QStringList words() const;
    /// The items of a list, or the entries of a map.
    std::vector<FieldReader> children() const;
    /// Whether this is a map. If not, says that it should look like `example`.
    bool expectMap(const QString& example) const;

    /// The entries of a map whose keys are among `known`, by their proper spelling. Entries without a value are left
    /// out. Other keys are refused.
    std::vector<std::pair<QString, FieldReader>> entries(const QStringList& known) const;

    template <class T>
    std::optional<T> parsed(Result<T> (*parse)(const QString&)) const
    {
        const Result<T> value = parse(text());
        if (value)
            return *value;
        if (m_node.isScalar())
            refuse(value.error().message);
        return std::nullopt;
    }

    /// The items of a list. A single one may stand alone.
    template <class T, class Read>
    QList<T> listOf(Read read) const
    {
        QList<T> values;
        for (const FieldReader& item : m_node.kind == DocumentNode::Kind::List ? children() : std::vector{*this})
            values << read(item);
        return values;
    }

    template <KeyedEnum E>
    std::optional<E> choice() const
    {
        const QString typed = text().trimmed();
        const std::optional<E> value = fromKey<E>(typed);
        if (!value && m_node.isScalar())
            refuse(Tr::tr("%1 is not a choice here.").arg(inQuotes(typed)) + suggestion(typed, allKeys<E>()));
        return value;
    }

private:
    FieldReader child(const DocumentNode& node, const QString& key) const;

    const DocumentNode& m_node;
    QList<FieldError>& m_errors;
    QString m_path;
};

} // namespace ty
