#include "app/server/http/BodySink.h"

#include "models/core/Text.h"

namespace ty::http {

Result<> BodySink::begin(const BodyRule& rule, std::uint64_t declared)
{
    m_rule = rule;
    m_count = 0;
    if (declared > static_cast<std::uint64_t>(rule.limit))
        return Error{ErrorCode::TooLarge, rule.tooLarge};
    if (!rule.file.isEmpty()) {
        m_file = std::make_unique<QFile>(rule.file);
        m_file->open(QIODevice::WriteOnly | QIODevice::Unbuffered);
    }
    return {};
}

Result<> BodySink::take(QByteArrayView bytes)
{
    m_count += bytes.size();
    if (m_count > m_rule.limit)
        return Error{ErrorCode::TooLarge, m_rule.tooLarge};
    if (!m_file)
        m_bytes.append(bytes);
    else if (m_file->write(bytes.data(), bytes.size()) != bytes.size())
        return Error{ErrorCode::Storage, Tr::tr("The upload could not be saved: %1.").arg(m_file->errorString())};
    return {};
}

void BodySink::finishInto(Request& request)
{
    request.body = std::exchange(m_bytes, {});
    request.bodyFile = m_rule.file;
    m_file.reset();
}

void BodySink::discard()
{
    if (m_file)
        m_file->remove();
}

} // namespace ty::http
