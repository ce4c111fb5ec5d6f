#pragma once

#include <QString>

#include <rapidjson/document.h>
#include <rapidjson/writer.h>

#include <cstring>

// What the Wire headers describe their structs with. Only they and Wire.cpp include this.
namespace ty::wire {

using Json = rapidjson::Value;
using Writer = rapidjson::Writer<rapidjson::StringBuffer>;

template <class T>
void encode(Writer& out, const T& value);
template <class T>
void decode(const Json& json, T& value);

/// Visits the members of a struct in either direction, so that each struct is described once. A key must be visited
/// only once.
class Members {
public:
    explicit Members(Writer& out) : m_out(&out) {}
    explicit Members(const Json& in) : m_in(&in), m_next(in.MemberBegin()) {}

    bool isWriting() const { return m_out != nullptr; }

    template <class T>
    void operator()(const char* key, T& member)
    {
        if (m_out)
            derived(key, member);
        else if (const Json* found = find(key))
            decode(*found, member);
    }

    /// A member that follows from the others, for the reader's convenience.
    template <class T>
    void derived(const char* key, const T& value)
    {
        if (!m_out)
            return;
        m_out->Key(key);
        encode(*m_out, value);
    }

private:
    /// Members mostly come in the order in which they are asked for.
    const Json* find(const char* key)
    {
        if (m_next == m_in->MemberEnd() || std::strcmp(m_next->name.GetString(), key) != 0)
            m_next = m_in->FindMember(key);
        return m_next == m_in->MemberEnd() ? nullptr : &m_next++->value;
    }

    Writer* m_out = nullptr;
    const Json* m_in = nullptr;
    Json::ConstMemberIterator m_next{};
};

#define TY_MEMBER(name) m(#name, v.name)

} // namespace ty::wire
