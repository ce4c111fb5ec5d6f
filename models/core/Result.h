#pragma once

#include "models/core/Keys.h"

#include <QList>
#include <QString>

#include <variant>

namespace ty {

enum class ErrorCode {
    Internal,
    Malformed,
    Invalid,
    Unauthorized,
    NotFound,
    MethodNotAllowed,
    Conflict,
    TooLarge,
    Storage,
    Unreachable,
    Cancelled,
    Forbidden,
    TooManyTries,
    Untrusted ///< The server's certificate.
};
constexpr auto enumKeys(ErrorCode)
{
    return std::array{"internal",           "malformed", "invalid",        "unauthorized", "not_found",
                      "method_not_allowed", "conflict",  "too_large",      "storage",      "unreachable",
                      "cancelled",          "forbidden", "too_many_tries", "untrusted"};
}

/// An error in one field of a document. `field` is a path such as `compute.gpus` or `data[1].path`.
struct FieldError {
    QString field;
    QString message;
    std::optional<int> line;

    /// "line 3: compute.gpus: …"
    QString toString() const;
};

struct Error {
    ErrorCode code = ErrorCode::Internal;
    QString message; ///< A sentence for the user.
    QList<FieldError> fields;

    /// Without the name of its field.
    QString firstMessage() const { return fields.isEmpty() ? message : fields.first().message; }
    /// This error, at `field` unless it already names one.
    Error orAt(const QString& field) const { return fields.isEmpty() ? at({{field, message}}, code) : *this; }
    static Error at(const QList<FieldError>& fields, ErrorCode code = ErrorCode::Invalid);
};

/// A value, or the expected failure that stands in its place.
template <class T = std::monostate>
class [[nodiscard]] Result {
public:
    Result() = default;
    Result(T value) : m_state(std::move(value)) {}
    Result(Error error) : m_state(std::move(error)) {}

    explicit operator bool() const { return m_state.index() == 0; }
    T& operator*() { return std::get<0>(m_state); }
    const T& operator*() const { return std::get<0>(m_state); }
    T* operator->() { return &**this; }
    const T* operator->() const { return &**this; }
    const Error& error() const { return std::get<1>(m_state); }

    T value_or(T fallback) const { return *this ? **this : fallback; }

    /// What `step` makes of the value. A failure is passed on.
    template <class Step>
    auto and_then(Step step) const -> std::invoke_result_t<Step, const T&>
    {
        if (!*this)
            return error();
        return step(**this);
    }

private:
    std::variant<T, Error> m_state;
};

/// Gives the value of a Result, or returns its error from the calling function: `const Job job = TRY(find(id));`
#define TRY(...) TY_VALUE_OR_LEAVE(return, __VA_ARGS__)
/// The same in a coroutine.
#define CO_TRY(...) TY_VALUE_OR_LEAVE(co_return, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): `leave` is a keyword.
#define TY_VALUE_OR_LEAVE(leave, ...)                                                                                  \
    __extension__({                                                                                                    \
        auto tried = (__VA_ARGS__);                                                                                    \
        if (!tried)                                                                                                    \
            leave tried.error();                                                                                       \
        std::move(*tried);                                                                                             \
    })
// NOLINTEND(bugprone-macro-parentheses)

} // namespace ty
