#pragma once

#include <QByteArray>
#include <QString>

#include <string>

namespace ty {

/// Appends compact JSON to a text, with no tree in between. Building the tree was a fifth of the server's work.
class JsonWriter {
public:
    JsonWriter() { m_text.reserve(2048); }

    /// `[` or `{`, and their counterparts.
    void open(char bracket);
    void close(char bracket) { m_text += bracket; }
    /// For a key that needs no escapes.
    void key(std::string_view name);
    void key(const QString& name);

    /// A value that is JSON already.
    void raw(std::string_view json);
    void text(const QString& value);
    void number(qint64 value);
    /// In the fewest digits that read back the same, and `null` if it is not finite.
    void number(double value);
    void number(float value);

    QByteArray bytes() const { return QByteArray::fromStdString(m_text); }

private:
    void separate();
    template <class Real>
    void real(Real value);

    std::string m_text;
};

} // namespace ty
