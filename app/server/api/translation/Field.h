#pragma once

#include "models/document/Document.h"

#include <QJsonValue>

#include <map>

namespace ty::server {

/// What the fields of one request have found.
struct Reading {
    struct Object {
        QString path;
        QStringList asked;
        bool takesAnyKey = false;
    };

    QList<FieldError> errors;
    std::map<const DocumentNode*, Object> objects;
};

/// A place in the JSON that a cloud's client has sent. Unlike in a job file, a value must have its type. Null and the
/// empty text mean that it was not given.
class Field {
public:
    Field(const DocumentNode* node, QString path, Reading& reading)
        : m_node(node), m_path(std::move(path)), m_reading(&reading)
    {
    }

    const QString& path() const { return m_path; }
    QString key() const { return m_node ? m_node->key : QString(); }
    bool isGiven() const;
    /// Whether the key is there, if only with an empty value.
    bool isPresent() const { return m_node != nullptr; }
    bool isArray() const { return m_node && m_node->kind == DocumentNode::Kind::List; }
    /// Only the first error of a field, and of those inside it, counts.
    void refuse(const QString& message) const;
    Field required() const;
    /// Refuses anything but `false`, and lists and objects with nothing in them.
    void unsupported(const QString& advice = {}) const;

    Field operator[](const QString& key) const;
    QList<Field> items() const;
    QList<Field> entries() const;

    QString text() const;
    /// A text, a number or a boolean, as it was typed.
    QString scalar() const;
    /// In the spelling of `choices`. Empty if it is not given.
    QString choice(const QStringList& choices) const;
    std::optional<double> number(double lowest, double highest) const;
    std::optional<int> whole(int lowest, int highest = std::numeric_limits<int>::max()) const;
    std::optional<bool> flag() const;
    QJsonValue json() const;

private:
    bool holds(DocumentNode::Kind kind) const;

    const DocumentNode* m_node;
    QString m_path;
    Reading* m_reading;
};

/// A request's JSON object, and what its fields have found wrong. No body at all is an empty object.
class Body {
public:
    explicit Body(const QByteArray& bytes);
    Q_DISABLE_COPY_MOVE(Body)
    ~Body() = default;

    Field operator[](const QString& key) { return Field(&m_document, {}, m_reading)[key]; }
    /// Also refuses a key that nobody has asked for, if it is a typing error away from one that is missing.
    Result<> check() const;
    /// Refuses every key that nobody has asked for, but those that only describe.
    Result<> checkAllWasRead(const QStringList& describing = {}) const { return checkUnreadKeys(false, describing); }

private:
    Result<> checkUnreadKeys(bool onlyMistyped, const QStringList& describing = {}) const;

    DocumentNode m_document = DocumentNode::map();
    std::optional<Error> m_unreadable;
    Reading m_reading;
};

} // namespace ty::server
