#include "models/document/JsonWriter.h"

#include <array>
#include <charconv>
#include <cmath>

namespace ty {

void JsonWriter::separate()
{
    if (!m_text.empty() && m_text.back() != '[' && m_text.back() != '{' && m_text.back() != ':')
        m_text += ',';
}

void JsonWriter::open(char bracket)
{
    separate();
    m_text += bracket;
}

void JsonWriter::key(std::string_view name)
{
    open('"');
    m_text.append(name).append("\":");
}

void JsonWriter::key(const QString& name)
{
    text(name);
    m_text += ':';
}

void JsonWriter::raw(std::string_view json)
{
    separate();
    m_text += json;
}

void JsonWriter::text(const QString& value)
{
    constexpr std::string_view special = "\"\\\b\f\n\r\t";
    constexpr std::string_view letters = "\"\\bfnrt";
    open('"');
    const QByteArray utf8 = value.toUtf8();
    for (std::string_view rest(utf8.constData(), utf8.size()); !rest.empty();) {
        const auto* end = std::ranges::find_if(rest, [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; });
        m_text.append(rest.begin(), end);
        if (end == rest.end())
            break;
        if (const size_t place = special.find(*end); place != std::string_view::npos)
            m_text.append({'\\', letters[place]});
        else
            m_text += "\\u00" + QByteArray(1, *end).toHex().toStdString();
        rest = {end + 1, rest.end()};
    }
    m_text += '"';
}

void JsonWriter::number(qint64 value)
{
    std::array<char, 24> digits{};
    raw({digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr});
}

template <class Real>
void JsonWriter::real(Real value)
{
    std::array<char, 48> digits{};
    const bool isPlain = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e15);
    const std::string_view written(digits.data(),
                                   std::to_chars(digits.begin(), digits.end(), value,
                                                 isPlain ? std::chars_format::fixed : std::chars_format::scientific)
                                       .ptr);
    raw(std::isfinite(value) ? written : "null");
    if (isPlain && written.find('.') == std::string_view::npos) // For readers that tell the two kinds apart.
        m_text += ".0";
}

void JsonWriter::number(double value)
{
    real(value);
}

void JsonWriter::number(float value)
{
    real(value);
}

} // namespace ty
