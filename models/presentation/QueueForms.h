#pragma once

#include "models/domain/queue/QueueRules.h"
#include "models/presentation/FormFields.h"

namespace ty {

QList<FormEntry> queuePolicyEntries();
QList<FormEntry> quotaEntries();
QStringList quotaTitles();
/// With "2 of 4" where the use is known.
QStringList quotaCells(const Quota& quota);

} // namespace ty
