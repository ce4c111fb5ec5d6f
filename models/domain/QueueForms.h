#pragma once

#include "models/domain/FormFields.h"
#include "models/domain/QueueRules.h"

namespace ty {

QList<FormEntry> queuePolicyEntries();
QList<FormEntry> quotaEntries();
QStringList quotaTitles();
/// With "2 of 4" where the use is known.
QStringList quotaCells(const Quota& quota);

} // namespace ty
