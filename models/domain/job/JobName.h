#pragma once

#include <QString>

#include <functional>
#include <optional>

namespace ty {

/// `j-` and twelve hexadecimal digits: a shape that no name may take.
QString newJobId();
bool isJobId(const QString& text);

/// The same with `g-`, for the jobs of a sweep.
QString newGroupId();
bool isGroupId(const QString& text);

/// Why `name` cannot name a job.
std::optional<QString> nameError(const QString& name);

/// `wanted` if it is free, else the first free one of `wanted-2`, `wanted-3` and so on. A copy of `run-2` is `run-3`.
QString freeName(const QString& wanted, const std::function<bool(const QString&)>& isTaken);

/// A job's name as that of a file.
QString fileNameOf(const QString& name);

} // namespace ty
