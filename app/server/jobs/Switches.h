#pragma once

#include "app/server/host/Account.h"

namespace ty::server {

/// The job's options that its scripts declare to take no value, as argparse's `store_true` and click's `is_flag` do.
/// Only parameters with a value of true or false are looked for. `folder` has the job's code.
QStringList switchesOf(const JobSpec& spec, const Account& account, const QString& folder);

/// Makes each of these parameters a bare flag where it is true, and leaves it out where it is false.
JobSpec withSwitches(JobSpec spec, const QStringList& switches);

} // namespace ty::server
