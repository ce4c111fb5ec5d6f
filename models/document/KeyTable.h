#pragma once

#include "models/core/Units.h"
#include "models/document/FieldReader.h"

#include <functional>

// A table of keys reads a struct from a map in a document, and writes it back.
namespace ty {

template <class T>
struct Key {
    QString key;
    std::function<void(const FieldReader&, T&)> read;
    /// Gives a null node when the member is not set.
    std::function<DocumentNode(const T&)> write;
    std::function<bool(const T&, const T&)> isEqual;
    std::function<void(T& target, const T& source)> copy;
};

/// `write` is given only a value that differs from the struct's default.
template <class T, class Member, class Read, class Write>
Key<T> memberKey(const QString& key, Member T::* member, Read read, Write write)
{
    return {key, [member, read](const FieldReader& in, T& value) { value.*member = read(in); },
            [member, write](const T& value) {
                static const T unset{};
                return value.*member == unset.*member ? DocumentNode() : write(value.*member);
            },
            [member](const T& left, const T& right) { return left.*member == right.*member; },
            [member](T& target, const T& source) { target.*member = source.*member; }};
}

/// For a member that is unset while its key is absent. `write` is given the value itself.
template <class T, class Value, class Read, class Write>
Key<T> optionalKey(const QString& key, std::optional<Value> T::* member, Read read, Write write)
{
    return memberKey(key, member, read, [write](const std::optional<Value>& value) { return write(*value); });
}

template <class T, class Value, class Write>
Key<T> parsedKey(const QString& key, std::optional<Value> T::* member, Result<Value> (*parse)(const QString&),
                 Write write)
{
    return optionalKey(key, member, [parse](const FieldReader& in) { return in.parsed(parse); }, write);
}

/// Exactly as typed.
template <class T>
Key<T> textKey(const QString& key, QString T::* member)
{
    return memberKey(key, member, [](const FieldReader& in) { return in.text(); }, DocumentNode::of);
}

/// Without the blank space that comes along when a value is pasted.
template <class T>
Key<T> wordKey(const QString& key, QString T::* member)
{
    return memberKey(key, member, [](const FieldReader& in) { return in.text().trimmed(); }, DocumentNode::of);
}

/// A list, or one text with commas.
template <class T>
Key<T> wordsKey(const QString& key, QStringList T::* member)
{
    return memberKey(key, member, [](const FieldReader& in) { return in.words(); }, DocumentNode::list);
}

template <class T, KeyedEnum E>
Key<T> choiceKey(const QString& key, std::optional<E> T::* member)
{
    return memberKey(
        key, member, [](const FieldReader& in) { return in.choice<E>(); },
        [](const std::optional<E>& value) { return DocumentNode::of(keyOf(*value)); });
}

template <class T>
Key<T> switchKey(const QString& key, bool T::* member)
{
    return memberKey(
        key, member, [member](const FieldReader& in) { return in.parsed(parseBoolean).value_or(T{}.*member); },
        DocumentNode::boolean);
}

template <class T>
Key<T> switchKey(const QString& key, std::optional<bool> T::* member)
{
    return parsedKey(key, member, parseBoolean, DocumentNode::boolean);
}

template <class T>
Key<T> sizeKey(const QString& key, qint64 T::* member)
{
    return memberKey(
        key, member, [](const FieldReader& in) { return in.parsed(parseSize).value_or(0); },
        [](qint64 bytes) { return DocumentNode::of(exactSize(bytes)); });
}

template <class T>
Key<T> countKey(const QString& key, std::optional<int> T::* member)
{
    return parsedKey(key, member, parseCount, DocumentNode::number);
}

template <class T>
Key<T> numberKey(const QString& key, std::optional<double> T::* member)
{
    return parsedKey(key, member, parseNumber, DocumentNode::number);
}

template <class T>
Key<T> durationKey(const QString& key, std::optional<Duration> T::* member)
{
    return parsedKey(key, member, parseDuration, [](Duration value) { return DocumentNode::of(exactDuration(value)); });
}

/// A list, of which a single item may stand alone.
template <class T, class Item, class Read, class Write>
Key<T> listKey(const QString& key, QList<Item> T::* member, Read read, Write write)
{
    return memberKey(
        key, member, [read](const FieldReader& in) { return in.listOf<Item>(read); },
        [write](const QList<Item>& items) { return DocumentNode::listOf(items, write); });
}

template <class Table>
QStringList keysOf(const Table& table)
{
    return textsOf(table, &Table::value_type::key);
}

/// Returns the keys that were given.
template <class Table, class T>
QStringList readKeys(const FieldReader& in, const Table& table, T& value)
{
    const QStringList keys = keysOf(table);
    QStringList given;
    for (const auto& [key, entry] : in.entries(keys)) {
        table[keys.indexOf(key)].read(entry, value);
        given << key;
    }
    return given;
}

/// Reads a map over `value`. Any other node is refused, with `example` as what it should look like.
template <class T>
T readMap(const FieldReader& in, const QList<Key<T>>& table, const QString& example, T value = {})
{
    if (in.expectMap(example))
        readKeys(in, table, value);
    return value;
}

template <class Table, class T>
DocumentNode writeKeys(const Table& table, const T& value)
{
    DocumentNode map = DocumentNode::map();
    for (const auto& entry : table) {
        if (DocumentNode written = entry.write(value); !written.isNull())
            map.add(entry.key, std::move(written));
    }
    return map;
}

} // namespace ty
