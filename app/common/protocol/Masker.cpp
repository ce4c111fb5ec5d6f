#include "app/common/protocol/Masker.h"

#include <algorithm>
#include <utility>

namespace ty::run {

Masker::Masker(std::vector<std::string> secrets) : m_secrets(std::move(secrets))
{
    std::erase(m_secrets, std::string());
}

size_t Masker::undecidedFrom() const
{
    size_t from = m_held.size();
    for (const std::string& secret : m_secrets) {
        for (size_t at = m_held.size() - std::min(m_held.size(), secret.size() - 1); at < from; ++at) {
            if (secret.starts_with(std::string_view(m_held).substr(at)))
                from = at;
        }
    }
    return from;
}

std::string Masker::pass(std::string piece)
{
    if (m_secrets.empty())
        return piece;
    m_held += piece;
    return release(undecidedFrom());
}

std::string Masker::release(size_t cut)
{
    // Secrets may overlap, so every match is found before any is replaced.
    std::vector<std::pair<size_t, size_t>> matches;
    for (const std::string& secret : m_secrets) {
        for (size_t at = m_held.find(secret); at < cut; at = m_held.find(secret, at + 1))
            matches.emplace_back(at, at + secret.size());
    }
    std::ranges::sort(matches);

    std::string out;
    size_t done = m_covered;
    for (const auto& [begin, end] : matches) {
        if (begin >= done)
            out.append(m_held, done, begin - done).append(mask);
        done = std::max(done, end);
    }
    if (done < cut)
        out.append(m_held, done, cut - done);
    m_covered = std::max(done, cut) - cut;
    m_held.erase(0, cut);
    return out;
}

std::string Masker::flush()
{
    return release(m_held.size());
}

std::string Masker::apply(const std::vector<std::string>& secrets, const std::string& text)
{
    Masker masker(secrets);
    const std::string head = masker.pass(text);
    return head + masker.flush();
}

} // namespace ty::run
