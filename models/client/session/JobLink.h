#pragma once

#include <QString>

#include <optional>

namespace ty {

/// `trainyard://job/ID`, with `?server=URL` for a team server's.
struct JobLink {
    QString id;     ///< A job's or a sweep's.
    QString server; ///< Empty is the personal one.

    static std::optional<JobLink> parse(const QString& text);
    QString toString() const;
};

} // namespace ty
