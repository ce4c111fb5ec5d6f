#pragma once

#include "models/readers/Findings.h"

// A store is a file of records, each with findings. It only grows. docs/architecture.md has the format.
namespace ty::readers {

/// One record, or several if there are many points.
std::string storeRecordsOf(const Findings& findings);
/// Throws protozero::exception if the message is damaged.
Findings findingsInRecord(std::string_view message);

} // namespace ty::readers
