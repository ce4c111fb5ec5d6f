#pragma once

#include "models/document/JsonWriter.h"

#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>
#include <simdjson.h>

// What the Wire headers describe their structs with. Only they and Wire.cpp include this.
namespace ty::wire {

using Json = simdjson::dom::element;

template <class T>
void encode(JsonWriter& out, const T& value);
template <class T>
void decode(const Json& json, T& value);

/// Visits the members of a struct in either direction, so that each struct is described once. A key must be visited
/// only once.
class WireFields {
public:
    explicit WireFields(JsonWriter& out) : m_out(&out) {}
    explicit WireFields(simdjson::dom::object in) : m_in(in), m_next(in.begin()) {}

    bool isWriting() const { return m_out != nullptr; }

    template <class T>
    void operator()(std::string_view key, T& member)
    {
        if (m_out)
            derived(key, member);
        else if (const std::optional<Json> found = find(key))
            decode(*found, member);
    }

    /// A member that follows from the others, for the reader's convenience.
    template <class T>
    void derived(std::string_view key, const T& value)
    {
        if (!m_out)
            return;
        m_out->key(key);
        encode(*m_out, value);
    }

private:
    /// Members mostly come in the order in which they are asked for.
    std::optional<Json> find(std::string_view key)
    {
        if (m_next == m_in.end() || !m_next.key_equals(key)) {
            for (m_next = m_in.begin(); m_next != m_in.end() && !m_next.key_equals(key);)
                ++m_next;
        }
        return m_next == m_in.end() ? std::nullopt : std::optional(m_next++.value());
    }

    JsonWriter* m_out = nullptr;
    simdjson::dom::object m_in;
    simdjson::dom::object::iterator m_next;
};

/// Each of these members has its own name as its key.
#define TY_FIELDS(...) BOOST_PP_SEQ_FOR_EACH(TY_FIELD, , BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))
#define TY_FIELD(round, data, name) m(BOOST_PP_STRINGIZE(name), v.name);

} // namespace ty::wire
