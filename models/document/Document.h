#pragma once

#include "models/core/Result.h"

#include <vector>

namespace ty {

/// A YAML or JSON value that keeps what a job file needs and JSON libraries drop: the order of keys, each
/// scalar's text as typed (`3.10`, `007`), and its line.
struct DocumentNode {
    enum class Kind { Null, Text, Number, Boolean, List, Map };

    Kind kind = Kind::Null;
    QString text;
    std::vector<DocumentNode> children;
    QString key;  ///< Of a child of a map.
    int line = 0; ///< From 1; 0 when it came from no file.

    static DocumentNode of(const QString& text) { return {Kind::Text, text}; }
    static DocumentNode number(double value) { return {Kind::Number, QString::number(value, 'g', 15)}; }
    static DocumentNode boolean(bool value) { return {Kind::Boolean, value ? "true" : "false"}; }
    static DocumentNode list(const QStringList& texts = {}) { return listOf(texts, of); }
    static DocumentNode map() { return {Kind::Map}; }

    template <class Items, class Write>
    static DocumentNode listOf(const Items& items, Write write)
    {
        DocumentNode node{Kind::List};
        for (const auto& item : items)
            node.children.push_back(write(item));
        return node;
    }

    bool isNull() const { return kind == Kind::Null; }
    bool isScalar() const { return kind == Kind::Text || kind == Kind::Number || kind == Kind::Boolean; }
    void add(const QString& childKey, DocumentNode child);
    /// Adds nothing for an empty text.
    void addText(const QString& childKey, const QString& value);
    /// The child with this key in any spelling, or a null node.
    DocumentNode value(const QString& childKey) const;
    DocumentNode take(const QString& childKey);
    /// Replaces the child or adds it. A null node removes it.
    void set(const QString& childKey, DocumentNode child);
};

/// Whether two keys are the same but for letter case, `-` and `_`.
bool sameKey(const QString& a, const QString& b);

/// Reads YAML or JSON, within limits::documentBytes and limits::documentDepth.
Result<DocumentNode> parseDocument(const QByteArray& bytes);
/// The same for JSON alone, where each scalar's kind is known.
Result<DocumentNode> parseJson(const QByteArray& bytes);

/// Gives each of the error's fields the line on which it stands in `document`.
Error withLines(Error error, const DocumentNode& document);

} // namespace ty
